"""`preview`: the project as it would be built now, served from memory. It writes nothing, and outlives any error.

A request draws only the cards that it shows. The check of the whole project runs meanwhile, in the same thread, and
gives way to requests between its chunks of cards.
"""

import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from queue import Empty
from typing import NoReturn

import msgspec

from evicard.base.findings import EvicardError, Finding
from evicard.commands.check import check_built, check_runs
from evicard.commands.preview.partial_project import PartialProject, failures_as_findings
from evicard.definitions.settings import Privacy, Settings
from evicard.editions.archive import Archive, read_frozen
from evicard.editions.frozen import frozen_posts
from evicard.pipeline.batch import Progress
from evicard.pipeline.inputs import load_words
from evicard.pipeline.locate import Where, find_root
from evicard.pipeline.posts import named_files, post_entries, read_named
from evicard.pipeline.project import ProjectBuild
from evicard.posts.scanner import scan
from evicard.privacy import Scanner
from evicard.site.editions import publishable
from evicard.site.links import Links, picture_type
from evicard.site.page import INDEX, Cards, Site, findings_html
from evicard.site.page.posts import Wording
from evicard.site.preview.server import NOT_FOUND, Reply, Request, Server, listening
from evicard.site.preview.watched_root import WatchedRoot

DEFAULT_PORT = 8437
STATE = "state.json"
_SMALL_PROJECT = 100
"""A project of this many cards is checked before its page is served, so the findings arrive with it."""
_JSON = "application/json; charset=utf-8"


def preview(root: Where = ".", *, port: int | None = None, ready: Callable[[str], None] = print) -> NoReturn:
    """Serves until interrupted, and calls `ready` with the URL. Without a `port`, the default one or else any."""
    path = find_root(root).path
    ports = [DEFAULT_PORT, 0] if port is None else [port]
    with listening(*ports) as server:
        ready(server.url)
        while True:
            with suppress(_ProjectChanged):
                _Session(server, Snapshot(path)).run()


class _ProjectChanged(BaseException):
    """Abandons a snapshot that is out of date. It is no `Exception`, so that nothing on the way up catches it."""


class _Session:
    """Checks one snapshot and answers requests from it, until the project changes."""

    def __init__(self, server: Server, snapshot: "Snapshot") -> None:
        self._requests, self._snapshot = server.requests, snapshot
        self._next_poll = 0.0

    def run(self) -> NoReturn:
        self._snapshot.check(self._between_cards)
        while True:
            # With no time limit, Windows would not deliver Ctrl+C.
            self._serve(wait=0.5)

    def _between_cards(self, done: int, total: int) -> None:
        if total > _SMALL_PROJECT:
            self._serve(wait=0)

    def _serve(self, wait: float) -> None:
        with suppress(Empty):
            while True:
                self._answer(self._requests.get(timeout=wait))

    def _answer(self, request: Request) -> None:
        started = time.monotonic()
        if request.name in ("", INDEX) or (request.name == STATE and started >= self._next_poll):
            if self._snapshot.root.changed():
                # The next snapshot answers it.
                self._requests.put(request)
                raise _ProjectChanged
            # However many files there are, looking at them takes at most a quarter of the time.
            self._next_poll = started + 4 * (time.monotonic() - started)
        request.reply.set_result(self._snapshot.reply(request.name))


class Snapshot:
    """The project as it is between two changes, and the reply to each address."""

    def __init__(self, path: Path) -> None:
        self.root = WatchedRoot(path)
        self._version = secrets.token_hex(8)
        self._findings: list[Finding] = []
        # The defaults serve if the settings cannot be read.
        self._scanner = Scanner(Privacy())
        self._settings = Settings()
        self._posts: dict[str, bytes] = {}
        self._project: PartialProject | None = None
        with self._collect_errors():
            self._read_posts()
            self._project = PartialProject(self.root, self._findings)
        self._findings_html = findings_html(
            self._findings, self._scanner.masked, self._settings.language(), checking=True
        )

    def _read_posts(self) -> None:
        settings, _ = load_words(self.root)
        self._scanner, self._settings = Scanner(settings.privacy), settings
        for post in settings.listed_posts():
            with self._collect_errors():
                for path in named_files(self.root, post.path, "posts", []):
                    text = read_named(self.root, path, "posts").decode(errors="replace")
                    self._posts[path] = self._scanner.masked(text).encode()

    def check(self, progress: Progress) -> None:
        with self._collect_errors():
            built = ProjectBuild(self.root, (), "check", 1, progress)
            report = check_built(built).add(check_runs(built))
            self._findings += [*report.findings, *report.notes]
        self._findings_html = findings_html(
            self._findings, self._scanner.masked, self._settings.language(), checking=False
        )

    def reply(self, name: str) -> Reply:
        try:
            with failures_as_findings():
                return self._reply(name)
        except EvicardError as error:
            if name not in ("", INDEX):
                return Reply(self._scanner.masked(f"{error}\n").encode(errors="replace"), status=404)
            self._findings += error.findings
            self._findings_html = findings_html(
                self._findings, self._scanner.masked, self._settings.language(), checking=False
            )
            return self._page(Site(Cards.none(), {}, self._links, self._settings, self._scanner.masked))

    def _reply(self, name: str) -> Reply:
        if name in ("", INDEX):
            return self._page(self._site)
        if name == STATE:
            return Reply(msgspec.json.encode({"version": self._version, "findings": str(self._findings_html)}), _JSON)
        if self._project and name in self._project.files:
            return Reply(self._project.draw(self._project.files[name]).files[name], picture_type(name) or _JSON)
        if name in self._frozen_files:
            return Reply(read_frozen(self.root, name, self._frozen_files[name]), picture_type(name) or _JSON)
        if name in self._site.files:
            return Reply(self._site.files[name].render(), "text/javascript; charset=utf-8")
        if name in self._pictures:
            return Reply(self._pictures[name], picture_type(name) or "")
        return NOT_FOUND

    def _page(self, site: Site) -> Reply:
        return Reply(
            site.index(self._version, self._findings_html), "text/html; charset=utf-8", policy=site.assets.policy
        )

    @cached_property
    def _archive(self) -> Archive:
        return Archive(self.root)

    @cached_property
    def _frozen_files(self) -> dict[str, str]:
        return publishable(self._archive, self._project.builder.scanner)[0] if self._project else {}

    @cached_property
    def _links(self) -> Links:
        files, pins = (self._project.files, self._project.builder.store.pins) if self._project else ({}, {})
        return Links(self.root, {*files, *self._frozen_files}, pins, self._scanner, self._settings)

    @cached_property
    def _pictures(self) -> dict[str, bytes]:
        if not self._project:
            return {}
        return self._links.pictures_of({path: scan(content, path) for path, content in self._posts.items()}).files

    @cached_property
    def _site(self) -> Site:
        # With the pins unread, a post's picture could be a receipt; and none of its markers could be filled.
        cards, posts = (self._project.cards, self._posts) if self._project else (Cards.none(), {})
        frozen = frozen_posts(self._archive, posts)
        return Site(cards, posts, self._links, self._settings, self._scanner.masked, frozen, self._wording)

    def _wording(self, post: str) -> Wording:
        with suppress(EvicardError):  # The check reports it.
            entry = post_entries(self.root, self._settings, []).get(post)
            if entry and self._project:
                return Wording(self._project.phrases(post), entry.literals, self._project.earlier.texts)
        return Wording()

    @contextmanager
    def _collect_errors(self) -> Iterator[None]:
        """Adds any failure inside the block to the findings, and goes on after the block."""
        try:
            with failures_as_findings():
                yield
        except EvicardError as error:
            self._findings += error.findings
