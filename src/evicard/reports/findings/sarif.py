"""SARIF 2.1. A result's level is its own, else its rule's as configured for the run, else warning (section 3.27.10).

Suppressed results count. Results that are absent since the baseline, passed or not applicable do not.
"""

from functools import cached_property
from typing import Any, Literal

from msgspec import Struct, field

from evicard.reports.document import Document
from evicard.reports.findings.scan import Scan, result

Level = Literal["none", "note", "warning", "error"]


class _Object(Struct, rename="camel"):
    """SARIF's keys are in camel case."""


class _Configuration(_Object):
    level: Level | None = None


class _Descriptor(_Object):
    id: str | None = None
    default_configuration: _Configuration | None = None


class _Component(_Object, dict=True):
    name: str | None = None
    rules: list[_Descriptor] | None = None
    notifications: list[_Descriptor] | None = None

    @cached_property
    def by_id(self) -> dict[tuple[str, str | None], _Descriptor]:
        return {(kind, each.id): each for kind in ("rules", "notifications") for each in getattr(self, kind) or ()}


class _Reference(_Object):
    id: str | None = None
    index: int = -1
    name: str | None = None
    tool_component: "_Reference | None" = None


class _Override(_Object):
    descriptor: _Reference
    configuration: _Configuration


class _Notification(_Object):
    level: Level | None = None
    descriptor: _Reference | None = None


class _Invocation(_Object):
    execution_successful: bool = True
    rule_configuration_overrides: list[_Override] | None = None
    tool_execution_notifications: list[_Notification] | None = None
    tool_configuration_notifications: list[_Notification] | None = None


class _Result(_Object):
    rule_id: str | None = None
    rule_index: int = -1
    rule: _Reference | None = None
    kind: Literal["notApplicable", "pass", "fail", "review", "open", "informational"] = "fail"
    level: Level | None = None
    baseline_state: str | None = None
    message: Any = None
    locations: Any = None
    provenance: Any = None


class _Tool(_Object):
    driver: _Component = field(default_factory=_Component)
    extensions: list[_Component] | None = None

    def find(self, reference: _Reference, kind: str = "rules") -> _Descriptor | None:
        component, place, extensions = self.driver, reference.tool_component, self.extensions or []
        if place:
            named = (each for each in extensions if each.name == place.name)
            component = extensions[place.index] if 0 <= place.index < len(extensions) else next(named, component)
        listed: list[_Descriptor] = getattr(component, kind) or []
        if 0 <= reference.index < len(listed):
            return listed[reference.index]
        # An id may go on past its rule's, as in CA5350/md5.
        name = reference.id or ""
        return component.by_id.get((kind, name)) or component.by_id.get((kind, name.rpartition("/")[0]))


class _Run(_Object):
    tool: _Tool
    results: list[_Result] | None = None
    invocations: list[_Invocation] | None = None
    external_property_file_references: dict[str, Any] | None = None


class _Log(_Object):
    version: str
    runs: list[_Run] | None


def read(document: Document) -> Scan | None:
    if not document.has("version", "runs") or not _is_sarif(document.data):
        return None
    log = document.typed(_Log, "SARIF")
    if not log.version.startswith("2.1"):
        raise document.fault("only SARIF 2.1 is read")
    runs = log.runs or []
    results = [each for run in runs for each in _results(run)]
    fault = next(filter(None, map(_fault, runs)), None) if runs else "the file holds no run"
    return Scan(results, document.at("/runs/0/results" if len(runs) == 1 and not fault else "/runs"), fault)


def _is_sarif(data: dict[str, Any]) -> bool:
    return (
        "sarif" in str(data.get("$schema"))
        or data["version"] == "2.1.0"
        or bool(_dig(data, "runs", 0, "tool", "driver"))
    )


def _results(run: _Run) -> list[dict[str, Any]]:
    overrides = [
        {id(rule): each.configuration.level for each in listed if (rule := run.tool.find(each.descriptor))}
        for listed in (invocation.rule_configuration_overrides or () for invocation in run.invocations or ())
    ]
    results = []
    for each in run.results or ():
        if each.baseline_state == "absent" or each.kind in ("pass", "notApplicable"):
            continue
        given = each.rule or _Reference()
        reference = _Reference(given.id or each.rule_id, max(given.index, each.rule_index), None, given.tool_component)
        rule = run.tool.find(reference)
        index = _typed(int, each.provenance, "invocationIndex")
        index = 0 if index is None and len(overrides) == 1 else index
        override = overrides[index].get(id(rule)) if index is not None and 0 <= index < len(overrides) else None
        level = each.level or ("none" if each.kind != "fail" else override or _default_level(rule))
        place = _dig(each.locations, 0, "physicalLocation")
        where = _typed(str, place, "artifactLocation", "uri"), _typed(int, place, "region", "startLine")
        name = reference.id or (rule.id if rule else None)
        results.append(result("note" if level == "none" else level, name, _typed(str, each.message, "text"), *where))
    return results


def _default_level(rule: _Descriptor | None) -> str:
    return (rule.default_configuration.level if rule and rule.default_configuration else None) or "warning"


def _fault(run: _Run) -> str | None:
    for invocation in run.invocations or ():
        if not invocation.execution_successful:
            return "the tool reports that it failed"
        notices = (invocation.tool_execution_notifications or []) + (invocation.tool_configuration_notifications or [])
        for notice in notices:
            descriptor = run.tool.find(notice.descriptor, "notifications") if notice.descriptor else None
            if (notice.level or _default_level(descriptor)) == "error":
                return "the tool reports an error of its own"
    if (run.external_property_file_references or {}).get("results"):
        return "results are kept in other files"
    return "a run has no list of results" if run.results is None else None


def _dig(data: Any, *steps: str | int) -> Any:
    for step in steps:
        held = (isinstance(data, dict) and step in data) or (isinstance(data, list) and step == 0 and data)
        data = data[step] if held else None
    return data


def _typed(kind: type, data: Any, *steps: str) -> Any:
    """Descriptive fields change no count, so one of the wrong type is unknown and not a fault."""
    found = _dig(data, *steps)
    return found if type(found) is kind else None
