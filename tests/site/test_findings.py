from pages import small

import evicard
from evicard.base.findings import REBUILD, Finding
from evicard.site.page import findings_html


def test_a_finding_is_sorted_by_its_rule_and_not_by_its_advice():
    assert "Ready to build" in findings_html([Finding("stale", "old", fix="other words")], str, checking=False)
    assert "1 finding" in findings_html([Finding("unbound", "43", fix=REBUILD)], str, checking=False)


def test_cards_that_a_change_of_theme_outdates_are_ready_to_build(project):
    small(project).ok("build")
    project.write("evicard.toml", project.read("evicard.toml") + '\n[theme]\naccent = "#5b21b6"\n')
    findings = evicard.check(project.path).findings
    assert findings
    assert "Ready to build" in findings_html(findings, str, checking=False)
