"""SARIF 2.1. A result's level is its own, else its rule's as configured for the run, else warning (section 3.27.10).

Suppressed results count. Results that are absent since the baseline, passed or not applicable do not.
Those of kind `open` or `review` are undecided: the tool could not tell whether they are problems (section 3.27.9).
"""

import re
from functools import cached_property
from typing import Any, Literal
from urllib.parse import unquote

from msgspec import Struct, field, structs

from evicard.base.language import Sentence, sentence
from evicard.reports.document import Document
from evicard.reports.findings.scan import Scan, result

Level = Literal["none", "note", "warning", "error"]
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{(\d{1,9})\}")


class _Object(Struct, rename="camel"):
    """SARIF's keys are in camel case."""


class _Configuration(_Object):
    level: Level | None = None


class _Descriptor(_Object):
    id: str | None = None
    guid: str | None = None
    default_configuration: _Configuration | None = None
    message_strings: Any = None


class _Component(_Object, dict=True):
    name: str | None = None
    guid: str | None = None
    global_message_strings: Any = None
    rules: list[_Descriptor] | None = None
    notifications: list[_Descriptor] | None = None

    @cached_property
    def by_id(self) -> dict[tuple[str, str | None], _Descriptor]:
        return {(kind, each.id): each for kind in ("rules", "notifications") for each in getattr(self, kind) or ()}


class _Reference(_Object):
    id: str | None = None
    index: int = -1
    name: str | None = None
    guid: str | None = None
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
        """The rule or notification that `reference` names, by index, GUID or id."""
        component = self.component(reference.tool_component)
        listed: list[_Descriptor] = getattr(component, kind) or []
        if 0 <= reference.index < len(listed):
            return listed[reference.index]
        if reference.guid and (found := next((each for each in listed if each.guid == reference.guid), None)):
            return found
        # An id may go on past its rule's, as in CA5350/md5.
        name = reference.id or ""
        return component.by_id.get((kind, name)) or component.by_id.get((kind, name.rpartition("/")[0]))

    def component(self, reference: _Reference | None) -> _Component:
        """The extension that `reference` names, by index, GUID or name. The default is the driver."""
        if reference is None:
            return self.driver
        extensions = self.extensions or []
        if 0 <= reference.index < len(extensions):
            return extensions[reference.index]
        for each in extensions:
            if (reference.guid and each.guid == reference.guid) or (reference.name and each.name == reference.name):
                return each
        return self.driver


class _SarifRun(_Object):
    tool: _Tool
    results: list[_Result] | None = None
    invocations: list[_Invocation] | None = None
    artifacts: Any = None
    external_property_file_references: dict[str, Any] | None = None


class _Log(_Object):
    version: str
    runs: list[_SarifRun] | None


def read(document: Document) -> Scan | None:
    if not document.has("version", "runs") or not _is_sarif(document.data):
        return None
    log = document.validated(_Log, "SARIF")
    if not log.version.startswith("2.1"):
        raise document.error("only SARIF 2.1 is read")
    runs = log.runs or []
    results = [each for run in runs for each in _results(run)]
    incomplete = next(filter(None, map(_why_incomplete, runs)), None) if runs else sentence("sarif_no_run")
    pointer = "/runs/0/results" if len(runs) == 1 and not incomplete else "/runs"
    undecided = sum(each.kind in ("open", "review") for run in runs for each in _present(run))
    return Scan(results, document.at(pointer), incomplete, undecided)


def _is_sarif(data: dict[str, Any]) -> bool:
    return (
        "sarif" in str(data.get("$schema"))
        or data["version"] == "2.1.0"
        or bool(_dig(data, "runs", 0, "tool", "driver"))
    )


def _present(run: _SarifRun) -> list[_Result]:
    """The results that count."""
    present = (each for each in run.results or () if each.baseline_state != "absent")
    return [each for each in present if each.kind not in ("pass", "notApplicable")]


def _results(run: _SarifRun) -> list[dict[str, Any]]:
    overrides = [_overridden_levels(run.tool, invocation) for invocation in run.invocations or ()]
    results = []
    for each in _present(run):
        # A result may name its rule in `rule`, or in `ruleId` and `ruleIndex`.
        given = each.rule or _Reference()
        reference = structs.replace(given, id=given.id or each.rule_id, index=max(given.index, each.rule_index))
        rule = run.tool.find(reference)
        rule_id = reference.id or (rule.id if rule else None)
        level = _level(each, rule, overrides)
        message = _message(each.message, rule, run.tool.component(given.tool_component))
        location = _dig(each.locations, 0, "physicalLocation")
        path = _path(_dig(location, "artifactLocation"), run.artifacts)
        line = _optional(int, location, "region", "startLine")
        results.append(result("note" if level == "none" else level, rule_id, message, path, line))
    return results


def _message(message: Any, rule: _Descriptor | None, component: _Component) -> str | None:
    """The text of a message, which may be a template of its rule or tool, with its arguments put in (section 3.11)."""
    text: str | None = _optional(str, message, "text")
    if text is None and (name := _optional(str, message, "id")):
        for templates in (rule.message_strings if rule else None, component.global_message_strings):
            text = text or _optional(str, templates, name, "text")
    arguments = _optional(list, message, "arguments")
    if text is None or not arguments:
        return text

    def filled(found: re.Match[str]) -> str:
        if found[1] is None:
            return found[0][0]  # A doubled brace stands for one.
        return str(arguments[int(found[1])]) if int(found[1]) < len(arguments) else found[0]

    return _PLACEHOLDER.sub(filled, text)


def _path(location: Any, artifacts: Any) -> str | None:
    """The file that a location names by its URI, or by its index among the run's artifacts."""
    uri, index = _optional(str, location, "uri"), _optional(int, location, "index")
    if uri is None and index is not None and isinstance(artifacts, list) and 0 <= index < len(artifacts):
        uri = _optional(str, artifacts[index], "location", "uri")
    return None if uri is None else unquote(uri)


def _overridden_levels(tool: _Tool, invocation: _Invocation) -> dict[int, Level | None]:
    """The levels that an invocation sets, by the `id()` of each rule: two components may use the same rule id."""
    levels = {}
    for override in invocation.rule_configuration_overrides or ():
        if rule := tool.find(override.descriptor):
            levels[id(rule)] = override.configuration.level
    return levels


def _level(found: _Result, rule: _Descriptor | None, overrides: list[dict[int, Level | None]]) -> str:
    if found.level:
        return found.level
    if found.kind != "fail":
        return "none"
    invocation = _optional(int, found.provenance, "invocationIndex")
    if invocation is None and len(overrides) == 1:
        invocation = 0
    if invocation is not None and 0 <= invocation < len(overrides):
        return overrides[invocation].get(id(rule)) or _default_level(rule)
    return _default_level(rule)


def _default_level(rule: _Descriptor | None) -> str:
    if rule and rule.default_configuration and rule.default_configuration.level:
        return rule.default_configuration.level
    return "warning"


def _why_incomplete(run: _SarifRun) -> Sentence | None:
    for invocation in run.invocations or ():
        if not invocation.execution_successful:
            return sentence("sarif_tool_failed")
        notices = (invocation.tool_execution_notifications or []) + (invocation.tool_configuration_notifications or [])
        for notice in notices:
            descriptor = run.tool.find(notice.descriptor, "notifications") if notice.descriptor else None
            if (notice.level or _default_level(descriptor)) == "error":
                return sentence("sarif_tool_error")
    if (run.external_property_file_references or {}).get("results"):
        return sentence("sarif_external_results")
    return sentence("sarif_no_results") if run.results is None else None


def _dig(data: Any, *steps: str | int) -> Any:
    """What stands at a path of keys, in which 0 is a list's first element. None if it is absent."""
    for step in steps:
        if isinstance(data, dict):
            data = data.get(step)
        elif isinstance(data, list) and data and step == 0:
            data = data[0]
        else:
            return None
    return data


def _optional(kind: type, data: Any, *steps: str) -> Any:
    """A descriptive field. It changes no count, so one of the wrong type is None and not an error."""
    found = _dig(data, *steps)
    return found if type(found) is kind else None
