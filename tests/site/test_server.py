import json
import signal
import sys

import pytest
from pages import CARD, png, small, with_batch

HOME = "/home/jiwoo/work/model.bin"


def version(preview):
    preview.get()
    return json.loads(preview.get("state.json").body)["version"]


def test_serves_the_bytes_that_a_build_would_write_and_writes_nothing(project, serve):
    before = small(project, settings='variants = ["dark", "narrow"]').snapshot()
    preview = serve(project)
    names = [f"cards/c{end}" for end in (".svg", ".dark.svg", ".narrow.svg", ".narrow.dark.svg", ".evidence.json")]
    served, page = {name: preview.get(name).body for name in names}, preview.get().text
    assert project.snapshot() == before
    assert all(name in page for name in names)
    assert "Ready to build" in page
    project.ok("build")
    assert served == {name: project.snapshot()[name] for name in names}
    assert "Everything holds" in preview.get().text


def test_serves_a_frozen_posts_own_figures_and_none_of_its_receipts(project, serve):
    small(project, '<div data-ev-card="c"></div>').ok("build")
    project.ok("freeze", "post.md")
    (project.path / "cards/c.toml").unlink()
    preview, files = serve(project), project.snapshot("editions")
    (card,) = (name for name in files if name.endswith(".svg"))
    assert f'<img src="{card}?' in preview.get().text
    assert preview.get(card).body == files[card]
    assert {preview.get(name).status for name in files if "receipts" in name} == {404}


def test_serves_a_posts_picture_and_no_other_file(project, serve):
    small(project, "![a](shot.png) ![b](receipts/shot.png) [c](receipts/r.json) [d](notes.txt)")
    for name in ("shot.png", "unused.png", "receipts/shot.png", "notes.txt"):
        project.write(name, png())
    preview = serve(project)
    preview.get()
    assert preview.get("shot.png").body == png()
    others = [name for name in project.snapshot() if name != "shot.png"]
    others += ["cards", "cards/", "cards/../post.md", "../project/post.md", str(project.path / "post.md"), "\0"]
    assert {preview.get(name).status for name in others} == {404}
    assert preview.get(method="POST").status == 501


def test_answers_only_to_loopback_names(project, serve):
    preview = serve(small(project))
    for host in (f"localhost:{preview.port}", "127.0.0.1:9000", "LOCALHOST"):
        assert preview.get(Host=host).status == 200
    for host in ("example.org", f"localhost.example.org:{preview.port}", "localhost:80@example.org", ""):
        reply = preview.get(Host=host)
        assert (reply.status, "0.98" in reply.text) == (403, False)


def test_no_other_site_can_include_what_it_serves(project, serve):
    preview = serve(small(project))
    page, card = preview.get().headers, preview.get("cards/c.svg").headers
    assert page["Cross-Origin-Resource-Policy"] == card["Cross-Origin-Resource-Policy"] == "same-origin"
    assert page["Content-Security-Policy"].startswith("default-src 'none'")
    assert "sandbox" in card["Content-Security-Policy"]


def test_notices_a_save_of_any_source_and_of_nothing_else(project, serve):
    small(project, "![a](shot.png)").write("shot.png", png()).write("templates/own.svg.jinja", "")
    preview = serve(project)
    seen = [version(preview)]
    project.write("notes.txt", "unrelated")
    assert version(preview) == seen[0]
    for name in ("cards/c.toml", "evicard.toml", "evicard.lock", "post.md", "shot.png", "templates/own.svg.jinja"):
        project.write(name, (project.path / name).read_bytes() + b"\n")
        seen.append(version(preview))
    for name in ("receipts/r.json", "cards/new.toml"):
        project.write(name, "{}")
        seen.append(version(preview))
    assert len(set(seen)) == len(seen)


@pytest.mark.parametrize(
    ("definition", "said"),
    [
        ("title = ", "cards/bad.toml:1"),
        ('title = "{{ r. }}"\nreceipts.r = "receipts/r.json"', "cards/bad.toml:1"),
        ('title = "{{ r.scoer }}"\nreceipts.r = "receipts/r.json"', "scoer"),
        ('title = "T"\neach = "receipts/none/*"\nreceipts.r = "{each}"', "nothing matches"),
    ],
)
def test_a_mistake_is_shown_beside_the_cards_that_still_build(project, serve, definition, said):
    preview = serve(small(project).write("cards/bad.toml", definition))
    assert said in preview.get().text
    assert preview.get("cards/c.svg").status == 200
    (project.path / "cards/bad.toml").unlink()
    assert said not in preview.get().text


@pytest.mark.parametrize("name", ["evicard.toml", "evicard.lock", "receipts/r.json"])
def test_outlives_a_broken_file_and_shows_no_old_figure(project, serve, name):
    small(project).ok("build")
    preview, good = serve(project), project.read(name)
    project.write(name, "= broken")
    page = preview.get().text
    assert "status fail" in page
    assert "0.98" not in page.partition("<main>")[2]
    project.write(name, good)
    assert "Everything holds" in preview.get().text


def test_an_empty_folder_says_how_to_begin(project, serve):
    assert "evicard new" in serve(project).get().text


@pytest.mark.parametrize("place", ["receipt", "definition", "post"])
def test_a_private_value_is_never_served(project, serve, place):
    small(project, HOME * (place == "post"), note=HOME if place == "receipt" else "fine")
    if place == "definition":
        project.edit("cards/c.toml", "Note", HOME)
    preview = serve(project)
    replies = [preview.get(name) for name in ("", "state.json", "cards/c.svg", "cards/c.evidence.json")]
    assert "<b>private</b>" in replies[0].text
    assert not any("jiwoo" in reply.text for reply in replies)
    assert replies[2].status == (200 if place == "post" else 404)


def test_a_batch_is_paged_and_its_last_card_is_still_checked(project, serve):
    with_batch(project.card(CARD, {"score": 1, "note": "a"}), 130).write("receipts/runs/r129.json", "{}")
    preview = serve(project)
    page = preview.get().text
    assert ("runs/r11.svg" in page, "runs/r12.svg" in page) == (True, False)
    assert "runs/r12.svg" in preview.get("index.files/1-1.js").text
    while "Checking" in (state := preview.get("state.json").text):
        pass
    assert "receipts/runs/r129.json" in state


def test_a_port_in_use_is_refused_without_a_traceback(project, serve):
    result = project.run("preview", "--port", serve(project).port)
    assert (result.code, "--port 0" in result.stderr) == (2, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl+C to one process")
def test_ctrl_c_ends_it_quietly(project, serve):
    preview = serve(small(project))
    preview.get()
    preview.process.send_signal(signal.SIGINT)
    assert preview.process.wait(60) == 0
