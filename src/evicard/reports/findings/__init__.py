"""`findings(r)`: what a linter or scanner found, and whether the scan was complete. A broken scan is never clean."""

from collections import Counter

from evicard.base.text import plural
from evicard.reports.findings import linters, sarif
from evicard.reports.findings.scan import Scan
from evicard.reports.gathering import Gathered, Kind
from evicard.values.model import FAIL, GAP, PASS, Value
from evicard.values.scope import Attached

_KIND = Kind(
    "findings",
    "SARIF, ruff --output-format=json, mypy --output=json, bandit --format=json",
    [sarif.read, linters.read_ruff, linters.read_mypy, linters.read_bandit],
)


def read_findings(r: Value, attached: Attached) -> Value:
    shards = _KIND.shards(r, attached)
    # Unlike two test reports, two formats are taken for two tools: leaving one out would hide its findings.
    scans = [scan for shard in shards for scan in shard.reports + shard.others]
    results = [result for scan in scans for result in scan.results]
    levels = Counter(result["level"] for result in results)
    rules = Counter(result["rule"] for result in results)
    fault = next(filter(None, map(_fault, shards)), None)
    sources = tuple(source for scan in scans for source in scan.sources)
    judged_by = sources + tuple(source for shard in shards for source in shard.sources)
    members = {
        "total": len(results),
        **{f"{level}s": levels[level] for level in ("error", "warning", "note")},
        "results": results,
        "rules": [{"name": rule, "count": count} for rule, count in rules.most_common()],
    }
    known = all(shard.reports for shard in shards)
    failed = levels["error"] or levels["warning"] or any(shard.failure for shard in shards)
    judgement = {
        "complete": fault is None,
        "verdict": FAIL if failed else GAP if fault else PASS,
        "reason": f"the scan is incomplete: {fault}"
        if fault
        else f"the scan reported {plural(len(results), 'finding')}",
    }
    result = {key: Value(data if known else None, sources or judged_by) for key, data in members.items()}
    return Value(result | {key: Value(data, judged_by) for key, data in judgement.items()}, judged_by)


def _fault(shard: Gathered[Scan]) -> str | None:
    """A linter exits 1 when it finds something; any other failure is its own."""
    scans = shard.reports + shard.others
    explained = shard.exit == 1 and not shard.stopped and any(scan.results for scan in scans)
    faults = (*(scan.fault for scan in scans), shard.missing, None if explained else shard.failure)
    return next(filter(None, faults), None)
