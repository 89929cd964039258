"""The privacy scan of a card's claims: their text, and the keys that their values were read from."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from evicard.base.findings import Finding, Related
from evicard.definitions.settings import Privacy
from evicard.evidence.phrases import is_hole
from evicard.evidence.statement import Claim
from evicard.privacy.exposure import computed_text, exposes
from evicard.privacy.keys import PrivateKey, may_name_private_key, private_key
from evicard.privacy.scanner import ALLOW_ADVICE, Scanner
from evicard.receipts.receipt import unescaped
from evicard.values.model import Source


class ClaimScanner(Scanner):
    """A `Scanner` that also judges claims, which know where their text came from."""

    def __init__(self, settings: Privacy) -> None:
        super().__init__(settings)
        self._may_hold_private_step = lru_cache(maxsize=16)(self._scan_steps)  # A batch's cards cite the same pointers.

    def _scan_steps(self, pointers: str) -> bool:
        """Puts each step on a line of its own, since `may_hold_any` answers for each line."""
        return self.may_hold_any(unescaped(pointers.replace("/", "\n")))

    def claims(self, claims: Sequence[Claim], also: str = "") -> list[tuple[Claim | None, Finding]]:
        """What is private in a card's claims, and in the other text (`also`) that is published with them."""
        if not self.any_private([also, *[claim.text for claim in claims]]) and not _any_private_key(claims):
            return []
        named = {
            claim.id.removeprefix("values."): claim.expression for claim in claims if claim.id.startswith("values.")
        }
        found: list[tuple[Claim | None, Finding]] = []
        for claim in claims:
            kinds = dict.fromkeys((*self.kinds(claim.text), *self._kinds_by_key(claim, named)))
            related = tuple(Related(source.receipt, source.pointer or None) for source in claim.sources[:3])
            fix = f"leave it out, show redact(...) of it, {ALLOW_ADVICE}"
            for kind in kinds:
                name = "a phrase" if is_hole(claim.id) else claim.id
                found.append((claim, Finding("private", f"{name} shows {kind}", fix=fix, related=related)))
        for kind in self.kinds(also):
            message = f"the card's typed text or a receipt's name holds {kind}"
            found.append((None, Finding("private", message, fix=f"reword or rename it, {ALLOW_ADVICE}")))
        return found

    def conceal_keys(self, claims: Sequence[Claim]) -> None:
        """Cuts private keys out of the claims' pointers. A coverage report, for one, keys its files by their paths."""
        if self._may_hold_private_step("/".join([source.pointer for claim in claims for source in claim.sources])):
            cut_pointers(claims, self.kinds)

    def _kinds_by_key(self, claim: Claim, named: dict[str, str]) -> Iterator[str]:
        """The kinds of private value that the claim shows, going by where it was read."""
        if claim.verdict is not None:
            return
        keys: dict[PrivateKey, None] = {}
        for place in _places(claim):
            if (key := private_key(place)) and not self.allows_key(key, place):
                keys[key] = None
        for key in keys:
            text = self.without_allowed(computed_text(key, claim.text, claim.expression))
            if key.matches(text) and exposes(key, claim.expression, named):
                yield key.kind


def cut_pointers(claims: Iterable[Claim], is_private: Callable[[str], object]) -> None:
    """Ends each pointer before its first private key."""

    def cut(source: Source) -> Source:
        steps = source.pointer.split("/")
        public = takewhile(lambda step: not is_private(unescaped(step)), steps)
        return Source(source.receipt, "/".join(public))

    for claim in claims:
        claim.sources = tuple(dict.fromkeys(map(cut, claim.sources)))


def _places(claim: Claim) -> list[str]:
    """What may name the claim's value: the pointers that it was read from, and the label that it stands beside."""
    places = [source.pointer for source in claim.sources]
    if claim.label and claim.id.endswith(".value"):
        places.append(claim.label)
    return places


def _any_private_key(claims: Sequence[Claim]) -> bool:
    """A quick test, which spares nearly every card the scan of each claim."""
    places = [source.pointer for claim in claims for source in claim.sources]
    # `private_key` is cached, and cards share their pointers. Their labels differ, and get one quick test together.
    labels = [claim.label for claim in claims if claim.label]
    if may_name_private_key("\n".join(labels)):
        places += labels
    return any(map(private_key, places))
