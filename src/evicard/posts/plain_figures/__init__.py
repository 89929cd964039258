"""Plain figures: Markdown images of cards, which every site generator understands.

    ![ALT TEXT](pilot.svg) [evidence `DIGEST`](pilot.evidence.json)

They have no markup of evicard's, so only three things are its own: an address that stands for a card's file, alt text
that a build of the card wrote, and the digest in a link to the evidence file.
"""

import posixpath
from collections.abc import Container, Iterator, Mapping

from evicard.base.findings import REBUILD, CheckFailed, Finding, Related, excerpt
from evicard.base.labels import LABELS
from evicard.base.outputs import cards_with_file, edition_of, evidence_path
from evicard.evidence.summary import Summary
from evicard.posts.addresses import attribute_edits, link_edits
from evicard.posts.authorship import Authorship
from evicard.posts.catalog import Catalog
from evicard.posts.document import Document, Edit, Link, Ranges
from evicard.posts.figures import CardLinks, alt_text, as_alt_text
from evicard.posts.inline import as_text
from evicard.posts.plain_figures.syntax import MarkdownLinks, cited_digest, plain_text
from evicard.posts.plain_figures.targets import Reference, Targets
from evicard.posts.quoter import Quoter
from evicard.posts.stored_files import StoredFiles

_BUILT_IN_WORDS = {text for text in LABELS["evidence"] if text}
_NOT_TO_COPY = "the address must lead to the copy in `assets`"


class PlainFigures:
    """Finds a post's plain figures at once, and `fill` adds to its lists."""

    def __init__(
        self,
        document: Document,
        in_markers: Ranges,
        cards: Mapping[str, Summary],
        links: CardLinks,
        files: StoredFiles,
        authorship: Authorship,
    ) -> None:
        self._document, self._in_markers, self._cards = document, in_markers, cards
        self._links, self._placement, self._authorship = links, links.placement, authorship
        self._files = files
        self._path = links.placement.post
        self.edits: list[Edit] = []
        self.errors: list[Finding] = []
        self.stale: list[Finding] = []
        self.replaced: list[Finding] = []
        """Notes on the figures that were typed into evicard's alt text."""
        self.cited: list[tuple[int, str]] = []

        self._markdown = MarkdownLinks(document, in_markers)
        self._targets = Targets(document, self._markdown, cards, links.placement, files)
        self._references = [found for link in self._markdown.in_order if (found := self._targets.reference(link))]
        self._by_start = {reference.link.start: reference for reference in self._references}
        self._generated_alts = {one.link.start for one in self._references if self._has_generated_alt(one)}

    def written(self) -> Iterator[tuple[int, int]]:
        """The ranges that evicard wrote, which are bound as a marker's content is."""
        for link, _, _ in self._references:
            if link.start in self._generated_alts and link.text_start < link.text_end:
                yield link.text_start, link.text_end
            elif cited_digest(self._document, link):
                yield link.start, link.end

    def fill(self, only: Container[str] | None, catalog: Catalog, quoter: Quoter) -> None:
        for number, reference in enumerate(self._references):
            link, card = reference.link, reference.card
            if card is None:
                if only is None:
                    self._report_unknown(reference, catalog)
            elif only is None or card.name in only:
                self.cited.append((link.start, catalog.card(card.name).name))
                if link.is_image:
                    self._fill_figure(reference, card, number, quoter)
        paired = {
            beside.start for one in self._references if one.card and (beside := self._markdown.link_beside(one.link))
        }
        for link, _, card in self._references:
            is_selected = card and (only is None or card.name in only)
            if card and is_selected and link.start not in paired and cited_digest(self._document, link):
                self._record(link, self._link_edits(link, card), f"the link to the evidence of {card.name} is stale")
        if self._placement.folder is not None:
            self._lead_others_to_copies(paired, with_editions=only is None)

    def _has_generated_alt(self, reference: Reference) -> bool:
        link, card = reference.link, reference.card
        if not link.is_image:
            return False
        alt = plain_text(self._document, link)
        if not alt or (card and alt == _alt_text(card)):
            return True
        names = [card.name] if card else cards_with_file(reference.original)
        beside = self._markdown.link_beside(link)
        signature = beside and cited_digest(self._document, beside)
        if beside and (other := self._by_start.get(beside.start)):
            names += cards_with_file(other.original)
        # Beside today's digest, evicard's alt text would be today's, so git has nothing to add.
        is_current = bool(signature and (card is None or signature["digest"].decode() == card.digest))
        for name in dict.fromkeys(names):
            if any(alt in texts for texts in self._files.figure_texts(name, with_git=not is_current)):
                return True
        return bool(card and signature and self._authorship.differ_in_figures_only(alt, _alt_text(card)))

    def _fill_figure(self, reference: Reference, card: Summary, number: int, quoter: Quoter) -> None:
        image = reference.link
        edits = list(link_edits(image, lambda address: self._targets.address(address, reference.original)))
        reasons = ["has an address that does not lead to the card"] if edits else []
        old, new = plain_text(self._document, image), _alt_text(card)
        if image.start in self._generated_alts and old != new:
            edits.append(Edit(image.text_start, image.text_end, as_alt_text(new).encode()))
            was, now = quoter.difference(old, new, html=False)
            reasons.append(f"has alt text that reads {was} but should read {now}" if old else "has no alt text")
            if old and not any(old in texts for texts in self._files.figure_texts(card.name, with_git=False)):
                self.replaced.append(self._finding(image, f"the figure of {card.name} {reasons[-1]}"))
        if beside := self._markdown.link_beside(image):
            edits += (of_link := self._link_edits(beside, card))
            reasons += ["has a stale link to its evidence"] if of_link else []
        elif not self._is_linked_further_on(card, number):
            end = self._markdown.end_of_figure(image)
            address = self._targets.address_beside(image.address, evidence_path(card.name))
            link = f"[{self._links.word} `{card.digest}`]({address})"
            edits.append(Edit(end, end, self._markdown.gap_after(image) + link.encode()))
            reasons.append("has no link to its evidence")
        self._record(image, edits, f"the figure of {card.name} {', and '.join(reasons)}")

    def _is_linked_further_on(self, card: Summary, number: int) -> bool:
        """Whether a link to the evidence comes before the next figure. Variants side by side are one figure."""
        image, drawing, _ = self._references[number]
        for later in range(number + 1, len(self._references)):
            link, original, other = self._references[later]
            if link.is_image:
                return other is card and original != drawing and link is self._markdown.next_beside(image)
            if other is card:
                return True
        return False

    def _link_edits(self, link: Link, card: Summary) -> list[Edit]:
        """Brings an evidence link up to date. A word that the author put in the place of `evidence` stays."""
        edits = list(link_edits(link, lambda address: self._targets.address(address, evidence_path(card.name))))
        if text := cited_digest(self._document, link):
            if text["digest"].decode() != card.digest:
                edits.append(Edit(*text.span("digest"), card.digest.encode()))
            word = text["word"].decode().strip()
            if word in _BUILT_IN_WORDS and as_text(word) != self._links.word:
                edits.append(Edit(*text.span("word"), f"{self._links.word} ".encode()))
        return edits

    def _lead_others_to_copies(self, paired: Container[int], *, with_editions: bool) -> None:
        """A site has only the copies, so the author's own links to cards and editions must lead there too."""

        def of_copy(address: str) -> str:
            original = self._targets.original(address)
            is_public = original and ((with_editions and edition_of(original)) or self._targets.card_with(original))
            return self._targets.address(address, original) if original and is_public else address

        for link in self._markdown.in_order:
            reference = self._by_start.get(link.start)
            is_filled = reference and (link.is_image or cited_digest(self._document, link))
            if not is_filled and link.start not in paired:
                self._record(link, list(link_edits(link, of_copy)), _NOT_TO_COPY)
        for edit in attribute_edits(self._document, of_copy):
            if not self._in_markers.touch(edit.start, edit.start):
                self.edits.append(edit)
                self.stale.append(Finding("stale", _NOT_TO_COPY, self._path, self._document.line(edit.start), REBUILD))

    def _report_unknown(self, reference: Reference, catalog: Catalog) -> None:
        """Reports an address that can only be meant for a card. Any other may be one that the site resolves."""
        link, original = reference.link, reference.original
        path = self._placement.file_at(link.address) or ""
        stored = self._files.at(path)
        is_of_site = link.address.startswith("/") and not self._placement.is_under_base_url(link.address)
        is_meant = path == original or original.count("/") == 1 or stored.is_listed or stored.original
        if (is_of_site or not is_meant) and not self._markdown.link_beside(link):
            return
        if not link.is_image and any(self._markdown.link_beside(one.link) is link for one in self._references):
            return  # It follows its image.
        names = cards_with_file(original)
        try:
            card = catalog.card_with_picture(next((name for name in names if name in self._cards), names[-1]))
            fix = "add it to `variants` in evicard.toml"
            raise CheckFailed("marker", f"the card {excerpt(card.name)} is not drawn in that variant", fix=fix)
        except CheckFailed as error:
            for finding in error.findings:
                message = f"{excerpt(posixpath.basename(original))} cannot be shown: {finding.message}"
                line = self._document.line(link.start)
                self.errors.append(Finding(finding.rule, message, self._path, line, finding.fix))

    def _record(self, link: Link, edits: list[Edit], message: str) -> None:
        if edits:
            self.edits += edits
            self.stale.append(self._finding(link, message))

    def _finding(self, link: Link, message: str) -> Finding:
        card = reference.card if (reference := self._by_start.get(link.start)) else None
        related = (Related(evidence_path(card.name)),) if card else ()
        return Finding("stale", message, self._path, self._document.line(link.start), REBUILD, related)


def _alt_text(card: Summary) -> str:
    return alt_text(card.name, card.title, card.description)
