"""A `templates/` folder that holds the files of other tools."""

import pytest

TILE = '[[block]]\ntype = "tiles"\nitems = [{ label = "Score", value = "{{ r.score }}" }]'
OWN = '<text y="20" font-size="20">{{ items[0].value }}</text>'
OTHERS = {
    "nginx.conf.j2": "server {{ name }}",
    "nginx.service.j2": "{% broken",
    "tiles.html.j2": "<ul></ul>",
    "tiles.svg": "<svg/>",
    "own.txt.jinja": "",
    "badge.svg.j2": "",
    "badge.svg.jinja": "",
    "mail/안내.j2": "안내".encode("cp949"),
}


@pytest.mark.parametrize("block", ["tiles", "own"])
def test_other_files_change_no_card(project, block):
    project.write("templates/own.svg.jinja", OWN).card(TILE.replace("tiles", block), {"score": 7}).ok("build")
    for name, content in OTHERS.items():
        project.write(f"templates/{name}", content)
    project.ok("check")


def test_two_templates_of_a_block_in_use_are_refused(project):
    project.write("templates/tiles.svg.jinja", OWN).write("templates/tiles.svg.j2", OWN).card(TILE, {"score": 7})
    assert "two templates" in project.run("build").stderr
