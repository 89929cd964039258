"""Branches that change receipts, merged and rebased by real git."""

import sys

import pytest
from repository import Repository

DEFINITION = """\
title = "Card"
caption = "Run {{ r.word }}"
[receipts]
r = "receipts/NAME.json"
[values]
v = "{{ r.v }}"
word = "{{ r.word }}"
[[block]]
type = "tiles"
items = [{ label = "Score", value = "{{ v }}" }]
"""
# The two values are of different kinds, so that no change of their order stops a build for rereading.
POST = """\
It gave <span data-ev="a.v"></span> ms and <span data-ev="b.v"></span>, in run <span data-ev="a.word"></span>.

The end.

<div data-ev-card="a"></div>

<div data-ev-code="a.word"></div>
"""
WORDS = {1: "first", 2: "second", 3: "third"}


@pytest.fixture
def repository(tmp_path):
    repository = Repository(tmp_path / "project")
    repository.ok("init")
    for name in "bdf":
        repository.write(f"receipts/{name}.json", {"v": 1, "word": "first"})
    repository.write("cards/b.toml", DEFINITION.replace("NAME", "b")).ok("pin")
    return repository


@pytest.fixture
def with_post(repository):
    repository.write("cards/a.toml", DEFINITION.replace("NAME", "a"))
    repository.write("post.md", POST).write("evicard.toml", 'posts = ["post.md"]')
    put("a", 1)(repository)
    return repository


def without_driver(repository):
    """As a hosted merge, which reads no .gitattributes."""
    return repository.write(".gitattributes", "")


def put(name, value):
    def change(repository):
        repository.write(f"receipts/{name}.json", {"v": value, "word": WORDS[value]})
        repository.ok("pin", "--update", f"receipts/{name}.json")
        repository.ok("build")

    return change


def remove(name):
    def change(repository):
        (repository.path / f"receipts/{name}.json").unlink()
        repository.ok("pin", "--remove", f"receipts/{name}.json")
        repository.ok("build")

    return change


def pinned(repository):
    return "".join(pin["path"].removeprefix("receipts/")[0] for pin in repository.lock()[1:])


NEIGHBOURS = [(put("b", 3), "bdf"), (put("f", 3), "bdf"), (put("c", 3), "bcdf"), (put("e", 3), "bdef")]


@pytest.mark.parametrize("how", ["merge", "rebase"])
@pytest.mark.parametrize(("theirs", "expected"), NEIGHBOURS)
def test_an_update_merges_cleanly_with_a_change_to_a_neighbour(repository, how, theirs, expected):
    repository.ok("build")
    repository.diverge(put("d", 2), theirs).git(how, "other")
    repository.ok("check")
    assert "tidied evicard.lock" in repository.ok("pin").output
    assert pinned(repository) == expected
    repository.ok("check")


@pytest.mark.parametrize(("theirs", "expected"), [*NEIGHBOURS, (remove("f"), "bd")])
def test_without_the_merge_driver_pin_settles_a_change_to_a_neighbour(repository, theirs, expected):
    without_driver(repository).ok("build")
    assert repository.diverge(put("d", 2), theirs).try_git("merge", "other").returncode == 1
    repository.ok("pin")
    repository.ok("check")
    assert pinned(repository) == expected


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_pin_settles_conflict_markers_in_the_lock(repository, style):
    without_driver(repository).git("config", "merge.conflictStyle", style)
    repository.ok("build")
    assert repository.diverge(put("g", 2), put("h", 3)).try_git("merge", "other").returncode == 1
    assert "run `evicard pin`" in repository.run("check").stderr
    repository.ok("pin")
    repository.ok("check")
    assert pinned(repository) == "bdfgh"


def test_a_removed_pin_that_a_union_merge_brings_back_is_named_with_its_fix(repository):
    repository.ok("build")
    repository.diverge(put("d", 2), remove("f")).git("merge", "other")
    result = repository.run("check")
    assert (result.code, "evicard pin --remove receipts/f.json" in result.stderr) == (3, True)
    repository.ok("pin", "--remove", "receipts/f.json")
    repository.ok("check")
    assert pinned(repository) == "bd"


def test_a_pin_that_one_side_updated_and_the_other_removed_follows_its_file(repository):
    without_driver(repository).ok("build")
    repository.diverge(put("d", 2), remove("d")).try_git("merge", "other")
    repository.git("rm", "receipts/d.json")
    assert "unpinned receipts/d.json" in repository.ok("pin").output
    repository.ok("check")


@pytest.mark.parametrize(
    ("how", "driver", "style"), [("merge", True, "merge"), ("rebase", True, "diff3"), ("merge", False, "diff3")]
)
@pytest.mark.parametrize("settlement", ["--ours", "--theirs", "again"])
def test_one_receipt_updated_on_both_sides_is_settled(with_post, how, driver, style, settlement):
    repository = with_post if driver else without_driver(with_post)
    repository.git("config", "merge.conflictStyle", style)
    repository.diverge(put("a", 2), put("a", 3)).try_git(how, "other")
    for name in ("receipts/a.json", "cards/a.svg", "cards/a.evidence.json", "post.md"):
        assert "<<<<<<<" in repository.read(name)
    refused = repository.run("pin", "--update", "receipts")
    assert (refused.code, "merge-conflict markers" in refused.stderr) == (3, True)
    if settlement == "again":
        repository.write("receipts/a.json", {"v": 4, "word": "fourth"})
    else:
        repository.git("checkout", settlement, "receipts/a.json")
    repository.ok("pin", "--update", "receipts")
    assert "post.md:1: the post holds merge-conflict markers" in repository.run("check").output
    repository.ok("build")
    repository.ok("check")
    expected = "4" if settlement == "again" else "2" if (settlement == "--ours") == (how == "merge") else "3"
    assert f'It gave <span data-ev="a.v">{expected}</span>' in repository.read("post.md")
    assert not any(b"<<<<<<<" in content for name, content in repository.snapshot().items() if name[0] != ".")


def test_both_pins_stay_while_their_receipt_is_unsettled(with_post):
    with_post.diverge(put("a", 2), put("a", 3)).try_git("merge", "other")
    with_post.write("receipts/z.json", "1").ok("pin", "receipts/z.json")
    with_post.git("checkout", "--theirs", "receipts/a.json")
    with_post.ok("build")
    assert with_post.values("a")["values.v"] == "3"


def test_a_receipt_that_git_mixed_from_two_versions_stops_the_build(repository):
    def lines(first, last):
        def change(repository):
            repository.write("receipts/b.json", f'{{"v": {first},\n"n": 0,\n"word": "{last}"}}')
            repository.ok("pin", "--update", "receipts")

        return change

    lines(1, "first")(repository)
    repository.diverge(lines(2, "first"), lines(1, "second")).git("merge", "other")
    result = repository.run("build")
    assert (result.code, "matches neither" in result.stderr) == (3, True)


@pytest.mark.parametrize("driver", [True, False])
def test_capture_update_settles_a_capture_made_on_both_sides(repository, driver):
    def capture(name):
        def change(repository):
            script = f"print('{name}'); open('{name}.txt', 'w').write('{name}'); open('all.txt', 'w').write('{name}')"
            attach = ["--attach", f"{name}.txt", "--attach", "all.txt"]
            repository.ok("capture", "run", "--update", *attach, "--", sys.executable, "-c", script)

        return change

    capture("base")(repository if driver else without_driver(repository))
    repository.diverge(capture("ours"), capture("theirs")).try_git("merge", "other")
    assert "<<<<<<<" in repository.read("receipts/run.json")
    capture("last")(repository)
    repository.ok("build")
    repository.ok("check")
    assert set(repository.snapshot("receipts/run")) == {"receipts/run/all.txt", "receipts/run/last.txt"}


def test_two_figures_of_one_sentence_changed_on_two_branches_are_settled_by_build(with_post):
    assert with_post.diverge(put("a", 2), put("b", 3)).try_git("merge", "other").returncode == 1
    with_post.ok("build")
    with_post.ok("check")
    assert '"a.v">2</span> ms and <span data-ev="b.v">3</span>' in with_post.read("post.md")


def test_a_conflict_about_words_is_left_to_the_author(with_post):
    def reword(repository):
        put("a", 3)(repository.edit("post.md", "It gave", "It only gave"))

    with_post.diverge(put("a", 2), reword).try_git("merge", "other")
    with_post.git("checkout", "--ours", "receipts/a.json")
    before = with_post.read("post.md")
    result = with_post.run("build", "--format", "json")
    assert [(finding["rule"], finding["line"]) for finding in result.findings] == [("conflict", 1)]
    assert with_post.read("post.md") == before


def test_a_post_written_on_a_branch_takes_the_newer_words_of_the_other(with_post):
    def write_post(repository):
        repository.write("evicard.toml", 'posts = ["*.md"]').write("new.md", POST).ok("build")

    with_post.diverge(put("a", 2), write_post).git("merge", "other")
    with_post.ok("build")
    assert with_post.read("new.md") == with_post.read("post.md")


def test_an_orphan_with_conflict_markers_is_removed(repository):
    repository.ok("build")
    repository.diverge(put("b", 2), put("b", 3)).try_git("merge", "other")
    repository.git("checkout", "--ours", "receipts/b.json")
    (repository.path / "cards/b.toml").rename(repository.path / "cards/c.toml")
    repository.ok("build")
    assert not list(repository.path.glob("cards/b.*"))
