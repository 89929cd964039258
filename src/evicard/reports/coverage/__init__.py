"""`coverage(r)`: lines covered out of lines measured. Nothing out of nothing is GAP, and less than all is not 100."""

from fractions import Fraction
from typing import Any

from evicard.base.findings import EvidenceError
from evicard.reports.coverage import cobertura, coveragepy, lcov
from evicard.reports.coverage.measure import Measure, Share, added
from evicard.reports.gathering import Kind
from evicard.values.model import Value
from evicard.values.rounding import rounded
from evicard.values.scope import Attached

_KIND = Kind(
    "coverage",
    "coverage.py JSON or text, Cobertura XML, LCOV",
    [coveragepy.read_json, cobertura.read, lcov.read, coveragepy.read_text],
)


def read_coverage(r: Value, attached: Attached) -> Value:
    path = r.sources[0].receipt if r.sources else None
    shards = _KIND.shards(r, attached)
    if len(shards) > 1 or len(shards[0].reports) > 1:
        message = "coverage reports cannot be added up, because they may cover the same lines"
        raise EvidenceError("report", message, path, fix="merge them with the tool that wrote them, or name one")
    (gathered,) = shards
    measure = gathered.reports[0] if gathered.reports else Measure(Share(), Share(), None, gathered.sources)
    for covered, total in (measure.lines, measure.branches, *(measure.files or {}).values()):
        if covered is not None and total is not None and not 0 <= covered <= total:
            raise EvidenceError("report", f"the report says that {covered} of {total} are covered", path)
    files = measure.files if measure.files is not None and added([*measure.files.values()]) == measure.lines else None
    members = {
        **_figures(measure.lines),
        "branches": _figures(measure.branches),
        "files": None if files is None else [{"name": name, **_figures(share)} for name, share in files.items()],
    }
    result = {key: Value(data, measure.sources) for key, data in members.items()}
    result["complete"] = Value(not (gathered.failure or gathered.missing), measure.sources + gathered.sources)
    return Value(result, measure.sources)


def _figures(share: Share) -> dict[str, Any]:
    covered, total = share
    known = covered is not None and total is not None
    return {
        "covered": covered,
        "total": total,
        "missed": total - covered if covered is not None and total is not None else None,
        "percent": rounded(Fraction(100 * (covered or 0), total), 2) if known and total else None,
    }
