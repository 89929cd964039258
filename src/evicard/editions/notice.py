"""The notice that a correction writes into its post. It is HTML, as figures are, and all that it quotes is escaped."""

from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from evicard.base.language import Language
from evicard.base.outputs import evidence_path, svg_path
from evicard.editions.links import with_folders
from evicard.editions.manifest import MANIFEST, Edition
from evicard.posts.inline import as_text

MOST_ROWS = 50
"""A corrected batch can change thousands of values. The evidence files of both editions have them all."""
_MOST_LINKS = 12
ABSENT = "—"


class Difference(NamedTuple):
    """A row of the notice."""

    what: str
    old: str
    new: str


def notice_lines(
    earlier: Edition,
    date: str,
    reason: str,
    differences: Sequence[Difference],
    cards: Sequence[str],
    language: Language,
) -> list[str]:
    """The notices that `earlier` has, and then the new one. `cards` are those of `earlier` that it replaces."""
    lines = with_folders(earlier.manifest.notice, earlier.digest).split("\n") if earlier.manifest.notice else []

    def say(key: str, **fields: object) -> str:
        return as_text(language.say(key, **fields))

    lines.append(f"<p><strong>{say('notice_heading', date=date)}</strong> {_text(reason)}</p>")
    if differences:
        headings = "</th><th>".join(map(say, ("notice_what", "notice_before", "notice_after")))
        lines += ["<table>", f"<tr><th>{headings}</th></tr>"]
        lines += [f"<tr><td>{'</td><td>'.join(map(_text, row))}</td></tr>" for row in differences[:MOST_ROWS]]
        if len(differences) > MOST_ROWS:
            more = say("notice_more", count=f"{len(differences) - MOST_ROWS:,}")
            lines.append(f'<tr><td colspan="3">{more}</td></tr>')
        lines.append("</table>")
    links = [_link(earlier, _shown_file(earlier, card), card) for card in cards[:_MOST_LINKS]]
    links.append(_link(earlier, MANIFEST, language.say("notice_edition", number=earlier.manifest.number)))
    return [*lines, f"<p><sub>{say('notice_earlier')} {' · '.join(links)}</sub></p>"]


def _shown_file(edition: Edition, card: str) -> str:
    return svg_path(card) if svg_path(card) in edition.manifest.cards[card] else evidence_path(card)


def _link(edition: Edition, name: str, text: str) -> str:
    return f'<a href="{quote(edition.path(name))}">{_text(text)}</a>'


def _text(text: str) -> str:
    return "<br />".join(map(as_text, text.strip().splitlines()))
