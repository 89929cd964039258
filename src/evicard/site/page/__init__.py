"""The one HTML page of `preview` and `export`: posts and cards, in which each value leads to its receipt."""

from evicard.site.page.cards import Cards, PageCard
from evicard.site.page.findings import findings_html
from evicard.site.page.site import INDEX, Site

__all__ = ["INDEX", "Cards", "PageCard", "Site", "findings_html"]
