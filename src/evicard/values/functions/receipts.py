"""Functions of whole receipts: their names, sizes and hashes, chains of them, and text in them."""

from pathlib import PurePosixPath

from evicard.base.findings import UsageError, excerpt
from evicard.receipts.receipt import Receipt
from evicard.values.functions.logic import maybe
from evicard.values.functions.registry import function
from evicard.values.model import Value
from evicard.values.operands import describe, error_citing, list_of, text_of, wrong_type
from evicard.values.scope import Compiled, Scope


def _receipt(r: Value) -> Receipt:
    if r.receipt is None:
        message = f"a whole receipt is needed here, not {describe(r.data)}"
        raise UsageError("expression", message, fix="pass a name from [receipts], or one element of a glob")
    return r.receipt


@function(not_drawn=["r"])
def name(scope: Scope, r: Value) -> Value:
    return Value(PurePosixPath(_receipt(r).path).name, r.sources)


@function(not_drawn=["r"])
def stem(scope: Scope, r: Value) -> Value:
    return Value(PurePosixPath(_receipt(r).path).stem, r.sources)


@function(not_drawn=["r"])
def folder(scope: Scope, r: Value) -> Value:
    return Value(PurePosixPath(_receipt(r).path).parent.name, r.sources)


@function(not_drawn=["r"])
def sha256(scope: Scope, r: Value) -> Value:
    return Value(_receipt(r).sha256, r.sources)


@function(not_drawn=["r"])
def size(scope: Scope, r: Value) -> Value:
    return Value(len(_receipt(r).content), r.sources)


@function(not_drawn=["receipts", "each"])
def chain(scope: Scope, receipts: Value, each: Compiled) -> Value:
    """The receipts, provided that `each` gives, for every one, the SHA-256 of the one before it."""
    elements = list_of(receipts) or []
    scope.spend(len(elements))
    # The first receipt has no predecessor, so it may lack the key altogether.
    links = scope.apply(lambda scope: maybe.run(scope, each), elements[:1])
    links += scope.apply(each, elements[1:])
    before: Receipt | None = None
    successors: dict[str, Receipt] = {}
    for element, link in zip(elements, links, strict=True):
        named = "" if link.data is None else text_of(link).lower().removeprefix("sha256:")
        if named != (before.sha256 if before else ""):
            message, fix = _broken_link_message(named, before), _broken_link_fix(before)
            if named and (rival := successors.get(named)):
                message += f"; {rival.path} has that same predecessor, as when two branches each added an attempt"
                fix = "keep the attempts of one branch, and make the other's again after them"
            raise error_citing("broken-chain", message, element.sources, fix)
        before = successors[named] = _receipt(element)
    return receipts


def _broken_link_message(named: str, before: Receipt | None) -> str:
    said = f"names the predecessor {excerpt(named, 70)}" if named else "names no predecessor"
    truth = f"{before.path} has the SHA-256 {before.sha256}" if before else "it is the first receipt"
    return f"the chain is broken: it {said}, but {truth}"


def _broken_link_fix(before: Receipt | None) -> str:
    what = f"{before.path} as it was, or the receipt that stood between them" if before else "the receipts before it"
    return f"restore {what}; a correction belongs in a new attempt"


@function(not_drawn=["text", "regex"])
def match(scope: Scope, text: Value, regex: Value) -> Value:
    from evicard.values import matching

    return matching.match(text, _pattern(regex))


@function(not_drawn=["text", "regex"])
def matches(scope: Scope, text: Value, regex: Value) -> Value:
    from evicard.values import matching

    return matching.matches(text, _pattern(regex), scope.spend)


def _pattern(regex: Value) -> str:
    if not isinstance(regex.data, str):
        raise wrong_type(regex, "a regular expression in quotes")
    return regex.data
