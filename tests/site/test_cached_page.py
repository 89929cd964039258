"""The exported page behind a host that lets browsers keep every file but the page itself."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browser import chromium_page
from pages import png, small, tab_of, with_batch
from playwright.sync_api import expect


class Caching(SimpleHTTPRequestHandler):
    def end_headers(self):
        is_page = self.path.partition("?")[0] == "/"
        self.send_header("Cache-Control", "no-store" if is_page else "max-age=86400, immutable")
        super().end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def host(project):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Caching, directory=project.path / "dist")) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_address[1]}/"
        server.shutdown()


def test_after_a_new_export_nothing_old_comes_from_the_cache(project, host):
    def publish():
        project.ok("pin", "--update", "receipts")
        project.ok("build", "--accept")
        project.ok("export", "dist", "--no-png", "--receipts")

    def seen():
        """What the browser gets at the addresses on the page, read in a tab whose policy lets it fetch."""
        tab.goto(host + "?batch-runs.page=2")
        expect(tab.locator("#batch-runs h3")).to_have_text(["runs/r12"])
        addresses = {
            "card": tab.locator(".prose figure img:visible").evaluate("one => one.src"),
            "picture": tab.get_by_alt_text("shot").evaluate("one => one.src"),
            "svg": tab.locator("figcaption").get_by_text("SVG").evaluate("one => one.href"),
            "evidence": tab.locator("figcaption a").first.evaluate("one => one.href"),
            "own link": tab.get_by_role("link", name="mine").evaluate("one => one.href"),
            "receipt": tab.locator(".prose .receipt a").first.evaluate("one => one.href"),
            "unversioned": host + "cards/c.svg",
        }
        found = {"second page": tab.locator("#batch-runs img:visible").get_attribute("alt")}
        tab.goto(host + "index.files/")
        return found | {key: tab.evaluate("async at => (await fetch(at)).text()", at) for key, at in addresses.items()}

    with_batch(small(project, "![shot](shot.png) [mine](cards/c.evidence.json)"), 13).write("shot.png", png())
    publish()
    with chromium_page() as page, tab_of(page) as tab:
        before = seen()
        project.write("receipts/r.json", {"score": 0.85, "note": "fine"}).write("shot.png", png("blue"))
        project.edit("receipts/runs/r12.json", '"count": 12', '"count": 77')
        publish()
        after = seen()
    assert [key for key in before if before[key] == after[key]] == ["unversioned"]
    assert ("Score: 0.98" in before["card"], "Score: 0.85" in after["card"]) == (True, True)
