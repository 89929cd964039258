"""The one HTML page of `preview` and `export`: posts and cards, in which each value leads to its receipt."""

from evicard.site.page.cards import Built, Cards
from evicard.site.page.site import INDEX, Site, findings_html

__all__ = ["INDEX", "Built", "Cards", "Site", "findings_html"]
