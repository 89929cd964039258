"""`rule`: what a finding means, why it matters, an example and the fix."""

from typing import overload

from evicard.base.findings import UsageError, did_you_mean, excerpt
from evicard.base.rules import Rule, all_rules


@overload
def rule(id: str) -> Rule: ...
@overload
def rule(id: None = None) -> list[Rule]: ...
def rule(id: str | None = None) -> Rule | list[Rule]:
    """The rule that a finding's `rule` names. With no `id`, all the rules, in the order of the manual."""
    rules = all_rules()
    if id is None:
        return rules
    by_id = {one.id: one for one in rules}
    # A finding prints its id in brackets, and they are easily copied with it.
    wanted = id.strip("[] ").lower().replace("_", "-")
    if wanted in by_id:
        return by_id[wanted]
    advice = did_you_mean(wanted, by_id)
    fix = advice if advice.endswith("?") else "`evicard rule` lists them all"
    raise UsageError("usage", f"there is no rule {excerpt(id)}", fix=fix)
