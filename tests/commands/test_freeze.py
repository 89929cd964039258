"""A frozen post stays as published, every edit to its figures is noticed, and a correction is made in the open."""

import json
import os
import re
import shutil
from hashlib import sha256
from unittest import mock

import pytest
from lxml import html
from pages import png
from repository import Repository
from support import SVG, Project

import evicard
from evicard.editions.manifest import editions_in
from evicard.render import frame

CARD = """title = "Run"
at = "{{ r.day }}"
[receipts]
r = "receipts/r.json"
[values]
score = "{{ r.score }}"
limit = "{{ r.limit }}"
log = "{{ r.log }}"
[[block]]
type = "bars"
items = [{ label = "Score", value = "{{ score }}", max = 1, at_least = "{{ limit }}" }]
"""
BATCH = """title = "One run"
each = "receipts/runs/*.json"
verdict = "{{ r.verdict }}"
at = "{{ r.day }}"
[receipts]
r = "{each}"
[[block]]
type = "tiles"
items = [{ label = "Seen", value = "{{ r.seen }}" }]
"""
SCORE = '<span data-ev="c.score">**0.98**</span>'
LIMIT = '<span data-ev="c.limit">0.80</span>'
POST = f"""# Results

The scroe was {SCORE} against {LIMIT}, in round <span data-ev-literal>3</span>.

<div data-ev-card="c"></div>

- The log:

  <div data-ev-code="c.log"></div>

<div data-ev-literal>

We usde 12 seeds, as ![this](../cards/c.svg) shows.

</div>

<div data-ev-index="runs"></div>

See [the evidence][file].

[file]: ../cards/c.evidence.json
"""
PATH = "posts/p.md"


def receipt(score):
    return f'{{"day": "2026-08-12", "score": {score}, "limit": 0.80, "log": "done\\n  score {score}"}}'


def prepare(project):
    project.write("evicard.toml", 'posts = ["posts/**/*.md"]\n').write(PATH, POST)
    project.write("cards/c.toml", CARD).write("receipts/r.json", receipt(0.98)).write("cards/runs.toml", BATCH)
    project.write("receipts/runs/a.json", {"day": "2026-08-12", "verdict": "PASS", "seen": 7})
    project.ok("pin")
    project.ok("build")
    return project


def rescore(project, score):
    project.write("receipts/r.json", receipt(score)).ok("pin", "--update", "receipts")
    project.ok("build")


def edition(project, post=PATH):
    return "editions/" + re.search('data-ev-edition="(.*?)"', project.read(post))[1]


def correct(project, score, reason="The scorer was wrong."):
    rescore(project, score)
    project.ok("freeze", PATH, "--correct", reason, "--accept")
    return edition(project)


def findings(project, *command):
    result = project.run(*command or ["check"], "--format", "json")
    return [f"{one['rule']}: {one['message']}" for one in result.findings]


@pytest.fixture(scope="module")
def templates(tmp_path_factory):
    built = prepare(Project(tmp_path_factory.mktemp("built")))
    frozen = Project.copy_of(built.path, tmp_path_factory.mktemp("frozen"))
    frozen.ok("freeze", PATH)
    return built.path, frozen.path


@pytest.fixture
def built(templates, tmp_path):
    return Project.copy_of(templates[0], tmp_path / "built")


@pytest.fixture
def frozen(templates, tmp_path):
    return Project.copy_of(templates[1], tmp_path / "frozen")


def test_freezing_changes_only_addresses_and_adds_the_marker(built, frozen):
    folder = edition(frozen)
    expected = (
        built.read(PATH).replace('"../cards/', f'"../{folder}/cards/').replace("(../cards/", f"(../{folder}/cards/")
    )
    expected = expected.replace("[file].", f"(../{folder}/cards/c.evidence.json).")
    assert frozen.read(PATH) == f'{expected}\n<div data-ev-edition="{folder[9:]}"></div>\n'
    for name in ("cards/c.svg", "cards/c.evidence.json", "cards/runs/a.svg", "receipts/r.json"):
        assert frozen.read(f"{folder}/{name}") == built.read(name)
    assert findings(frozen) == []


def test_a_dry_run_writes_nothing_and_names_what_the_real_one_writes(built):
    before = built.snapshot()
    planned = evicard.freeze(PATH, built.path, dry_run=True)
    assert built.snapshot() == before
    assert evicard.freeze("p.md", built.path / "posts").written == planned.written
    assert {*planned.written} <= built.snapshot().keys()


def test_a_frozen_post_outlives_new_receipts_other_settings_and_the_loss_of_its_sources(frozen):
    kept = frozen.snapshot("editions") | frozen.snapshot("posts")
    frozen.write("posts/later.md", '<span data-ev="c.score"></span>\n')
    frozen.edit("evicard.toml", "posts", 'variants = ["dark"]\nposts')
    rescore(frozen, 0.55)
    assert "0.55" in frozen.read("posts/later.md")
    assert findings(frozen) == []
    for name in ("posts/later.md", "cards/c.toml", "cards/runs.toml", "evicard.lock"):
        (frozen.path / name).unlink()
    shutil.rmtree(frozen.path / "receipts")
    assert "removed cards/c.svg" in frozen.ok("build").stdout
    assert findings(frozen) == []
    assert frozen.snapshot("editions") | frozen.snapshot("posts") == kept
    folder = edition(frozen)
    assert "yield its values" in frozen.ok("verify", f"{folder}/cards/c.svg", "--receipts", folder).stdout
    frozen.ok("export", "dist", "--no-png")


def test_a_release_that_draws_and_fills_otherwise_leaves_an_edition_valid(frozen):
    post, card = frozen.read(PATH), f"{edition(frozen)}/cards/c.svg"
    with (
        mock.patch.object(frame, "_TITLE_SIZE", 30),
        mock.patch("evicard.posts.figures.alt_text", return_value="Other words"),
    ):
        assert not evicard.check(frozen.path).ok
        frozen.ok("build")
        assert (findings(frozen), frozen.read(PATH)) == ([], post)
        with mock.patch("evicard.commands.verify.evidence_file.REVISION", 99):
            report = evicard.verify(card, frozen.path)
        assert (report.ok, report.edition) == (True, edition(frozen))
        correct(frozen, 0.91)
        assert findings(frozen) == []


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("**0.98**", "**0.99**", "frozen: the value c.score reads '0.99' but was frozen as '0.98'"),
        ("**0.98**", "~~0.98~~", "frozen: the value c.score has changed"),
        ('"c.limit">', '"c.limit" hidden>', "frozen: the value c.limit has changed"),
        (f"{SCORE} against {LIMIT}", f"{LIMIT} against {SCORE}", "was added or moved"),
        (LIMIT, f"-{LIMIT}", "frozen: the value c.limit reads '-0.80'"),
        (LIMIT, f"{LIMIT} %", "frozen: the value c.limit reads '0.80%'"),
        (LIMIT, f"1{LIMIT}", "frozen: the value c.limit reads '10.80'"),
        ("<p><sub>", "> <p><sub>", "frozen: the figure c"),
        (LIMIT, "it", "frozen: the value c.limit, '0.80', was removed"),
        (LIMIT, f"<!-- {LIMIT} -->", "was removed"),
        (LIMIT, f"{LIMIT} or {LIMIT}", "frozen: the value c.limit was added"),
        (">3<", ">-3<", "frozen: the literal reads '-3'"),
        ("12 seeds", "21 seeds", "frozen: the literal reads '21'"),
        ("# Results", "# Results <span data-ev-literal>99</span>", "frozen: the literal was added"),
        ("# Results", "# Results\n\nIt took 99 tries.", "unbound: the number '99'"),
        ("Score: 0.98", "Score: 0.99", "frozen: the figure c reads"),
        ("    score 0.98", "    score 0.99", "frozen: the code block c.log reads"),
        ("    score 0.98", "  score 0.98", "frozen: the code block c.log has changed"),
        ("<td>PASS", "<td>FAIL", "frozen: the index runs reads"),
        ('src="../EDITION', 'src="..', "frozen: the figure c has changed"),
        ('src="../EDITION', 'src="{edition}', "frozen: the figure c has changed"),
        ('src="../EDITION', 'src="https://example.org/EDITION', "stale: the post's addresses"),
        ("(../EDITION/cards/c.svg)", "(../cards/c.svg)", "frozen: the link to cards/c.svg was"),
        ("# Results", "# Results\n\n![](/cards/c.svg)", "frozen: the link to cards/c.svg was added"),
        ('"></div>\nEND', '">Words</div>\n', "edition: the notice was edited"),
        ("<div data-ev-edition", "<div data-other", "edition: the post is frozen as editions/"),
        ('data-ev-edition="', 'data-ev-edition="0', "which is missing or damaged"),
    ],
)
def test_an_edit_to_a_figure_is_a_finding_that_no_build_hides(frozen, old, new, said):
    old, new = (text.replace("EDITION", edition(frozen)) for text in (old, new))
    assert old in frozen.read(PATH) + "END"
    edited = (frozen.read(PATH) + "END").replace(old, new, 1).removesuffix("END")
    frozen.write(PATH, edited)
    assert any(said in one for one in findings(frozen)), findings(frozen)
    if not said.startswith("stale"):
        rescore(frozen, 0.55)
        assert frozen.read(PATH) == edited
        assert any(said in one for one in findings(frozen))


@pytest.mark.parametrize(
    ("old", "new"),
    [("scroe", "score"), ("usde", "used"), (" against ", "\nagainst "), ("**0.98**", "__0.98__"), ("\n", "\r\n")],
)
def test_prose_may_be_mended(frozen, old, new):
    assert old in frozen.read(PATH)
    frozen.write(PATH, frozen.read(PATH).replace(old, new))
    assert findings(frozen) == []


@pytest.mark.parametrize("name", ["edition.json", "cards/c.svg", "cards/c.evidence.json", "receipts/r.json"])
def test_a_stored_file_that_changes_or_goes_is_a_finding(frozen, name):
    path, post = f"{edition(frozen)}/{name}", frozen.read(PATH)
    frozen.edit(path, "0.98", "0.99")
    assert "edition: the file was changed after it was frozen" in findings(frozen)
    assert frozen.run("export", "dist").code == 1
    (frozen.path / path).unlink()
    rescore(frozen, 0.55)
    assert "edition: this file of an edition is missing" in findings(frozen)
    assert frozen.read(PATH) == post


def test_a_post_stays_frozen_without_its_edition_and_an_edition_misses_its_post(frozen):
    post = frozen.read(PATH)
    frozen.write("evicard.toml", "")
    missed, unlisted = findings(frozen)
    assert missed == "edition: this is edition 1 of posts/p.md, but no post in `posts` shows it"
    assert unlisted.startswith("unlisted: ")
    shutil.rmtree(frozen.write("evicard.toml", f'posts = ["{PATH}"]').path / "editions")
    rescore(frozen, 0.55)
    assert frozen.read(PATH) == post
    assert "missing or damaged" in findings(frozen)[0]


def test_a_post_may_move_and_get_a_base_url_but_a_copy_is_not_the_post(frozen):
    folder, post = edition(frozen), frozen.read(PATH)
    frozen.write("posts/a-copy.md", post)
    assert findings(frozen) == ["edition: the post names the edition of posts/p.md"]
    (frozen.path / "posts/a-copy.md").unlink()
    frozen.write("posts/old/p.md", post.replace("(../", "(../../")).write(PATH, '<span data-ev="c.score"></span>\n')
    rescore(frozen, 0.55)
    assert frozen.read("posts/old/p.md") == post.replace(f"../{folder}", f"../../{folder}")
    assert "0.55" in frozen.read(PATH)
    frozen.edit("evicard.toml", "posts", 'base_url = "https://example.org/blog"\nposts').ok("build")
    assert f'src="https://example.org/blog/{folder}/cards/c.svg"' in frozen.read("posts/old/p.md")
    assert findings(frozen) == []
    frozen.ok("freeze", "posts/old/p.md", "--correct", "Scored again.", "--accept")
    assert findings(frozen) == []


def test_a_glob_does_not_enter_an_edition(frozen):
    frozen.edit("cards/runs.toml", "receipts/runs/*.json", "**/runs/?.json").ok("build")
    assert findings(frozen) == []


@pytest.mark.parametrize(
    ("name", "old", "new", "rule"),
    [
        (PATH, "**0.98**", "**0.99**", "stale"),
        (PATH, "# Results", "It took 99 tries.", "unbound"),
        (PATH, '"c.limit"', '"c.limt"', "marker"),
        (PATH, "\n[file]: ../cards/c.evidence.json\n", "\n[file]: ../cards/c.evidence.json\n```\nopen", "marker"),
        ("cards/c.svg", "<title>", "<title>A", "forged"),
        ("receipts/r.json", "0.98", "0.99", "pin-mismatch"),
    ],
)
def test_freezing_needs_a_green_check_of_the_post(built, name, old, new, rule):
    before = built.edit(name, old, new).snapshot()
    assert rule in built.run("freeze", PATH, "--format", "json").rules
    assert built.snapshot() == before


def test_what_is_wrong_with_other_posts_and_cards_does_not_stop_it(built):
    built.write("posts/draft.md", 'It took 99 tries, <span data-ev="no.such"></span>.\n').write(
        "cards/other.toml", CARD
    )
    built.ok("freeze", PATH)
    assert not (built.path / edition(built) / "cards/other.svg").exists()


def test_a_failed_write_leaves_everything_as_it_was(built):
    before, replace = built.snapshot(), os.replace

    def fail_at_the_post(source, target):
        if target.endswith("p.md") and "new" in source.replace("\\", "/").split("/"):
            raise OSError(28, "No space left on device")
        replace(source, target)

    with mock.patch("os.replace", fail_at_the_post):
        assert built.run("freeze", PATH, "--format", "json").rules == {"write"}
    assert built.snapshot() == before


def test_a_wrong_step_is_refused_with_the_right_one(built, frozen):
    built.write("notes.md", "Words.\n").write("posts/plain.md", "Words.\n")
    for project, arguments, said in [
        (built, [PATH, "--correct", "Why"], "is not frozen"),
        (built, ["notes.md"], "add it to `posts`"),
        (built, ["posts/q.md"], "did you mean 'posts/p.md'"),
        (built, ["posts/plain.md"], "cites no card"),
        (frozen, [PATH], "--correct REASON"),
        (frozen, [PATH, "--correct", " "], "needs a reason"),
        (frozen, [PATH, "--correct", "Why"], "nothing to correct"),
    ]:
        result = project.run("freeze", *arguments)
        assert (result.code, said in result.stderr) == (2, True), result.output


def test_a_card_that_is_named_outside_a_link_is_noted(built):
    built.write(PATH, "---\nimage: /cards/c.svg\n---\n" + built.read(PATH) + "[picture]: ../cards/c.svg\n")
    notes = evicard.freeze(PATH, built.path).notes
    assert [(note.line, note.fix) for note in notes] == [
        (2, f"if it shows the card, write {edition(built)}/cards/c.svg")
    ]


def notice(project):
    return html.fromstring(project.read(PATH)[project.read(PATH).index("<div data-ev-edition") :])


def test_a_correction_keeps_the_earlier_edition_and_says_what_changed(frozen):
    first, kept = edition(frozen), frozen.snapshot("editions")
    reason = '<script>x</script> & *not* bold\n\n</div> {edition} src="editions/0123456789ab/x" 25%'
    second = correct(frozen, 0.73, reason)
    assert kept.items() <= frozen.snapshot("editions").items()
    assert findings(frozen) == []
    assert "**0.73**" in frozen.read(PATH)
    assert f"(../{second}/cards/c.svg)" in frozen.read(PATH)
    said = notice(frozen)
    assert {element.tag for element in said[0].iter()} == {"p", "strong", "br"}
    assert re.fullmatch(r"Corrected on [-\d]{10}\. (.*)", said[0].text_content())[1] == reason.replace("\n", "")
    rows = [[cell.text_content() for cell in row] for row in said.iter("tr")]
    assert ["c.score", "0.98", "0.73"] in rows
    assert ["c: Score, verdict", "PASS", "FAIL"] in rows
    assert f"../{first}/cards/c.svg" in said.xpath("//a/@href")
    frozen.edit(PATH, "<td>0.98", "<td>0.75")
    assert "edition: the notice was edited" in findings(frozen)[0]
    assert frozen.run("freeze", PATH, "--correct", "Again").code == 1


def test_only_a_changed_card_says_that_it_was_corrected_and_it_goes_on_saying_so(frozen):
    first, second = edition(frozen), correct(frozen, 0.73)
    card = Project(frozen.path / second)
    replaced = sha256(frozen.read(f"{first}/cards/c.evidence.json").encode()).hexdigest()[:12]
    (said,) = (text for text in card.texts() if text.startswith("Corrected on"))
    assert said.endswith(f"replaces evidence {replaced}")
    assert said in card.svg().findtext(SVG + "desc")
    assert said in frozen.read(PATH)
    assert "Corrected" not in card.read("cards/runs/a.svg") + frozen.read("cards/c.svg")
    report = evicard.verify(f"{second}/cards/c.svg", frozen.path, receipts=second)
    assert (report.ok, report.notes, report.recomputed) == (True, [], True)
    with mock.patch("evicard.commands.verify.evidence_file.REVISION", 99):
        assert evicard.verify(f"{second}/cards/c.svg", frozen.path).ok

    frozen.write("receipts/runs/b.json", {"day": "2026-08-13", "verdict": "FAIL", "seen": 1})
    third = correct(frozen, 0.73, "A run was left out.")
    assert frozen.read(f"{third}/cards/c.svg") == card.read("cards/c.svg")
    assert re.search("scorer was wrong.*left out.*runs/b", notice(frozen).text_content(), re.DOTALL)
    assert findings(frozen) == []
    shutil.rmtree(frozen.path / first)
    assert findings(frozen) == [f"edition: edition 2 of {PATH} corrects {first}, which is missing"]


def test_a_correction_publishes_added_and_removed_markers_but_deletes_no_words(frozen):
    frozen.edit(PATH, LIMIT, '<span data-ev="c.title"></span>').edit(PATH, "<p><sub>", "<p>My own caption<br><sub>")
    assert "My own caption" in findings(frozen, "freeze", PATH, "--correct", "Why")[0]
    frozen.edit(PATH, "My own caption<br>", "").ok("freeze", PATH, "--correct", "Why")
    rows = [[cell.text_content() for cell in row] for row in notice(frozen).iter("tr")]
    assert rows[1:] == [["c.limit", "0.80", "—"], ["c.title", "—", "Run"]]
    assert findings(frozen) == []


def test_a_private_reason_is_refused(frozen):
    rescore(frozen, 0.73)
    before = frozen.snapshot()
    result = frozen.run(
        "freeze", PATH, "--correct", "It read /home/jiwoo/work/model.bin", "--accept", "--format", "json"
    )
    assert (result.rules, "jiwoo" in result.output, frozen.snapshot()) == ({"private"}, False, before)


def test_a_post_that_is_put_back_to_before_its_correction_is_a_finding(frozen):
    before = frozen.read(PATH)
    second = correct(frozen, 0.73)
    frozen.write(PATH, before)
    assert findings(frozen) == [f"edition: the post shows edition 1, which {second} has corrected"]


def test_verify_calls_the_earlier_card_superseded_in_the_project_and_in_an_export(frozen, tmp_path):
    first, second = edition(frozen), correct(frozen, 0.73)
    frozen.ok("export", tmp_path / "site")
    for project in (frozen, Project(tmp_path / "site")):
        shutil.copytree(project.path / first / "cards", project.path / "downloads")
        for path in (f"{first}/cards/c.svg", "downloads/c.svg"):
            said = project.ok("verify", path).stdout
            assert "is authentic, and superseded" in said.splitlines()[-1]
            assert f"cite {second}/cards/c.svg" in said
        for path in (f"{second}/cards/c.svg", f"{first}/cards/runs/a.svg"):
            assert "superseded" not in project.ok("verify", path).stdout
        # Another authentic card in its place is not the one that was frozen.
        shutil.copytree(project.path / second / "cards", project.path / first / "cards", dirs_exist_ok=True)
        assert project.run("verify", f"{first}/cards/c.svg", "--format", "json").rules == {"edition"}
    assert f"--receipts {second}" in frozen.run("verify", f"{second}/cards/c.svg", "--receipts", "posts").stderr


def test_an_edition_keeps_the_template_that_drew_its_card(built):
    built.write("templates/plain.svg.jinja", "{% for item in items %}{{ text(item.value, 0, 0, width) }}{% endfor %}")
    built.write("cards/c.toml", CARD + '[[block]]\ntype = "plain"\nitems = [{ value = "{{ score }}" }]\n').ok("build")
    built.ok("freeze", PATH)
    shutil.rmtree(built.path / "templates")
    report = evicard.verify(f"{edition(built)}/cards/c.svg", built.path)
    assert (report.ok, report.partial) == (True, False)


def test_an_export_shows_the_frozen_figures_and_holds_no_receipt(frozen):
    folder = edition(frozen)
    frozen.write(f"{folder}/receipts/shot.png", png())
    frozen.edit(PATH, "# Results", f"# Results\n\n[a](../{folder}/receipts/r.json) [b](../{folder}/receipts/shot.png)")
    rescore(frozen, 0.55)
    frozen.ok("export", "dist")
    exported = frozen.snapshot("dist")
    assert [name for name in exported if "receipts" in name] == []
    assert exported[f"dist/{folder}/cards/c.png"] != exported["dist/cards/c.png"]
    assert f'src="../{folder}/cards/c.svg"' in frozen.read(f"dist/{PATH}")
    (prose,) = html.fromstring(frozen.read("dist/index.html")).find_class("prose")
    drawings = {exported[f"dist/{address}"] for address in prose.xpath(".//img/@src")}
    assert exported[f"dist/{folder}/cards/c.svg"] in drawings
    assert [b"0.98" in drawing and b">0.55<" not in drawing for drawing in drawings] == [True] * 4
    assert "was 0.98 against" in prose.text_content()
    assert "0.55" not in prose.getparent().text_content()
    assert frozen.run("export", "editions/out").code == 2


def test_a_value_that_turns_out_private_is_corrected_and_its_edition_is_not_exported(built):
    built.write("receipts/r.json", receipt(0.98).replace("done", "falcon")).ok("pin", "--update", "receipts")
    built.write(PATH, '<div data-ev-card="c"></div>\n').ok("build")
    built.ok("freeze", PATH)
    first = edition(built)
    built.write("evicard.toml", built.read("evicard.toml") + '[privacy]\ndeny = ["falcon"]\n')
    rescore(built, 0.98)
    assert built.run("export", "dist", "--format", "json").rules == {"private"}
    built.ok("freeze", PATH, "--correct", "A name was taken out.")
    assert "is left out" in built.ok("export", "dist", "--no-png").stdout
    assert [name for name, content in built.snapshot("dist").items() if first in name or b"falcon" in content] == []


def test_a_clone_holds_despite_autocrlf_and_stock_ignore_rules(tmp_path):
    repository = prepare(Repository(tmp_path / "project"))
    repository.write("receipts/r.json", receipt(0.98) + "\n").ok("pin", "--update", "receipts")
    repository.write("receipts/.gitattributes", "* -text\n").write("cards/.gitattributes", "* -text\n").ok("build")
    repository.commit().write(".gitignore", "*.json\nruns/\n").ok("freeze", PATH)
    repository.commit().git("clone", "-c", "core.autocrlf=true", ".", tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    assert "\r\n" in clone.read(PATH)
    assert clone.snapshot("editions") == repository.snapshot("editions")
    assert findings(clone) == []


def test_an_ignored_folder_of_editions_is_refused_and_reported(tmp_path):
    repository = prepare(Repository(tmp_path / "project")).write(".gitignore", "editions/\n")
    assert repository.run("freeze", PATH, "--format", "json").rules == {"ignored"}
    repository.write(".gitignore", "").ok("freeze", PATH)
    repository.write(".gitignore", "editions/\n")
    assert repository.run("check", "--format", "json").rules == {"ignored"}


def test_a_receipt_that_is_kept_out_of_git_stays_out(tmp_path):
    repository = prepare(Repository(tmp_path / "project")).write(".gitignore", "/receipts/r.json\n")
    repository.ok("freeze", PATH)
    tracked, folder = repository.commit().git("ls-files").split(), edition(repository)
    assert f"{folder}/receipts/runs/a.json" in tracked
    assert f"{folder}/receipts/r.json" not in tracked
    (repository.path / folder / "receipts/r.json").unlink()
    assert "was not checked" in repository.ok("check").stdout


def test_editions_of_format_version_1_go_on_holding(tmp_path):
    """The fixture is stored data, and is never made again: a change that fails here would fail users' posts."""
    stored = Project.copy_of("tests/fixtures/editions-v1", tmp_path)
    before = stored.snapshot()
    stored.ok("build")
    assert (findings(stored), stored.snapshot()) == ([], before)
    folders = [f"editions/{path.name}" for path in (stored.path / "editions").iterdir()]
    reports = [evicard.verify(f"{folder}/cards/c.evidence.json", stored.path) for folder in folders]
    assert [(report.ok, report.edition) for report in reports] == [(True, folder) for folder in folders]
    assert sum(note.rule == "superseded" for report in reports for note in report.notes) == 1
    stored.ok("export", "dist", "--no-png")


def test_editions_are_listed_from_any_mapping_of_files(frozen):
    first, second = edition(frozen), correct(frozen, 0.73)
    files = frozen.snapshot()
    editions, problems = editions_in(files)
    assert ({one.folder: one.manifest.number for one in editions.values()}, problems) == ({first: 1, second: 2}, [])
    stored = {path: digest for one in editions.values() for path, digest in one.files().items()}
    names = [name for name in frozen.snapshot("editions") if "/.git" not in name]
    assert stored == {name: sha256(files[name]).hexdigest() for name in names}


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"evicard_edition": 2}, "format version 2"),
        ({"number": "one"}, "not the manifest of an edition"),
        ({"inputs": {"../../evicard.toml": "0" * 64}}, "no edition holds"),
        ({"cards": {"c": {"cards/c.evidence.json": "0" * 64, "receipts/r.json": "0" * 64}}}, "no edition holds"),
        ({"a_later_key": True}, None),
    ],
)
def test_a_manifest_that_this_release_cannot_trust_is_refused(frozen, change, said):
    content = json.dumps(json.loads(frozen.read(f"{edition(frozen)}/edition.json")) | change).encode()
    editions, problems = editions_in({f"editions/{sha256(content).hexdigest()[:12]}/edition.json": content})
    assert (len(editions), [said in one.message for one in problems]) == ((0, [True]) if said else (1, []))
