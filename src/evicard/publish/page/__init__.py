"""The one HTML page of `preview` and `export`: posts and cards, in which each value leads to its receipt."""

from evicard.publish.page.cards import Built, Cards
from evicard.publish.page.site import INDEX, Site, findings_html

__all__ = ["INDEX", "Built", "Cards", "Site", "findings_html"]
