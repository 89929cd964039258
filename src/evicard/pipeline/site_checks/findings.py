"""The findings about a site: receipts that it would publish, and figures that it would not show."""

import posixpath
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from evicard.base.files import natural_sort_key, project_name
from evicard.base.findings import Finding
from evicard.base.outputs import edition_of
from evicard.definitions.loading import SETTINGS_FILE
from evicard.editions.archive import Archive
from evicard.pipeline.copies.mentions import Shown
from evicard.pipeline.posts import FilledPost
from evicard.pipeline.project import ProjectBuild
from evicard.pipeline.published_receipts import PublishedReceipts
from evicard.pipeline.site_checks.generators import Site, Sphinx
from evicard.posts.addresses import file_name, split_address
from evicard.posts.document import Document
from evicard.posts.markers import CARD, CODE, EDITION, EVIDENCE, INDEX, LITERAL, Marker, find_markers
from evicard.posts.placement import BESIDE, placement_of
from evicard.posts.scanner import scan
from evicard.receipts.globs import Tree

RULE = "site"
_MOST_NAMED = 5
_NO_RESULTS = ("schemas/", "templates/")
_NOUNS = {CARD: "figure", INDEX: "index", EVIDENCE: "evidence link", CODE: "code block", EDITION: "notice"}


def published_receipts(built: ProjectBuild, sites: Sequence[Site]) -> Iterator[Finding]:
    """One finding for each site. A receipt that is meant to be public must pass the privacy scan instead."""
    root, fonts = built.root, {font if isinstance(font, str) else font.path for font in built.settings.fonts}
    editions = list(Archive(root).editions.values())
    receipts = PublishedReceipts(built.builder, editions)
    # Fonts, schemas and templates are pinned or kept too, and hold no results.
    names = {path: _unfrozen(path) for path in receipts.paths}
    names = {path: name for path, name in names.items() if not (name in fonts or name.startswith(_NO_RESULTS))}
    tree = Tree(None, set(names.values()))
    public = {name for pattern in built.settings.privacy.public for name in _matching(tree, pattern)}
    scanned: set[str] = set()
    for site in sites:
        served = sorted((path for path in names if site.url_of(root.path / path) is not None), key=natural_sort_key)
        scanned.update(path for path in served if names[path] in public)
        if leaked := [path for path in served if names[path] not in public]:
            yield _leak(site, root.path, leaked)
        for post, line, path in _linked_files(built, site):
            if path in names and names[path] in public:
                scanned.add(path)
            elif path in names:
                message = f"{site.name} would publish the receipt {path}, since this line links to it"
                fix = "take the link out; or, if that is meant, list the receipt in `public` under [privacy]"
                yield Finding("published", message, post, line, fix)
    for path in sorted(scanned, key=natural_sort_key):
        yield from receipts.private_values(path)


def _linked_files(built: ProjectBuild, site: Site) -> Iterator[tuple[str, int, str]]:
    """The files that the site copies because a post links to them, each after that post and the link's line."""
    for post in built.posts if site.copies_linked_files else ():
        if site.has_page(built.root.path / post.path):
            document = scan(post.filled.content, post.path)
            for link in document.links:
                start = f"{site.label(site.served)}/" if link.address.startswith("/") else post.path
                if not link.address.startswith("//") and (path := file_name(start, link.address.lstrip("/"))):
                    yield post.path, document.line(link.start), path


def _unfrozen(path: str) -> str:
    return path.split("/", 2)[2] if edition_of(path) else path


def _matching(tree: Tree, pattern: str) -> list[str]:
    name = project_name(pattern)
    return [*tree.match(name), *tree.match(f"{name}/**")]


def _leak(site: Site, project: Path, receipts: list[str]) -> Finding:
    what = "this receipt" if len(receipts) == 1 else f"this receipt and {len(receipts) - 1:,} more"
    why = f"going by {site.label(site.settings_file)}" if site.settings_file.exists() else "at its defaults"
    message = f"{site.name} would publish {what}, {why}"
    found_at = {path: site.place_of(project / path) or project / path for path in receipts}
    if linked := next((place for path, place in found_at.items() if place != project / path), None):
        message += f"; a symbolic link gives it {site.label(linked)}"
    own = (project / _place_to_exclude(path) if place == project / path else place for path, place in found_at.items())
    places = list(dict.fromkeys(own))
    # What holds the whole site cannot be left out of it.
    places = [place for place in places if not site.served.is_relative_to(place)] or [project / receipts[0]]
    fix = f"{site.how_to_exclude(places[:_MOST_NAMED])}; or, if that is meant, list them in `public` under [privacy]"
    return Finding("published", message, receipts[0], None, fix)


def _place_to_exclude(receipt: str) -> str:
    """A folder that holds only receipts, or else the file. An edition's cards must stay on the site."""
    if edition_of(receipt):
        return f"editions/*/{_place_to_exclude(_unfrozen(receipt))}"
    return "receipts" if receipt.startswith("receipts/") else receipt


def lost_figures(built: ProjectBuild, sites: Sequence[Site]) -> Iterator[Finding]:
    for post in built.posts:
        path = built.root.path / post.path
        if not post.filled.errors and (site := next((site for site in sites if site.has_page(path)), None)):
            # A figure is reported once, though it names several files, and its evidence link may be on the next line.
            lost = {(one.line or 0, one.fix): one for one in _lost_in(built, site, post)}
            yield from (one for (line, fix), one in lost.items() if (line - 1, fix) not in lost)


def _lost_in(built: ProjectBuild, site: Site, post: FilledPost) -> Iterator[Finding]:
    document = scan(post.filled.content, post.path)
    if not document.format.has_markers:
        return
    markers, _ = find_markers(document, post.path)
    yield from _unrendered_literals(site, post.path, document, markers)
    marker_at: dict[int, tuple[int, Marker]] = {}
    for marker in (marker for marker in markers if marker.kind in _NOUNS):
        first, last = document.line(marker.opening.start), document.line(marker.closing.start)
        is_html = document.content[marker.opening.end : marker.closing.start].lstrip(b" \t\r\n>").startswith(b"<")
        marker_at |= dict.fromkeys(range(first, last + 1), (first, marker))
        if is_html and not site.shows_html:
            message = f"{site.name} leaves out HTML, and so this {_NOUNS[marker.kind]}"
            yield Finding(RULE, message, post.path, first, _way_out(site, marker.kind, marker.name))
        elif not site.shows_inline_div and marker.opening.name == "div" and marker.opening.indent is None:
            message = f"{site.name} would show the tags of this {_NOUNS[marker.kind]} as text"
            plain = f", or write ![]({marker.name}.svg) in its place" if marker.kind == CARD else ""
            yield Finding(RULE, message, post.path, first, f"give the marker a paragraph of its own{plain}")
    for shown in built.copies.shown[post.path] if built.copies else ():
        line, in_marker = marker_at.get(shown.mention.line, (shown.mention.line, None))
        kind, name = (in_marker.kind, in_marker.name) if in_marker else ("", "")
        if shown.mention.form == "html" and not site.shows_html:
            if not in_marker:
                message = f"{site.name} leaves out HTML, and so what this line shows of {shown.original}"
                yield Finding(RULE, message, post.path, line, _way_out(site, "", ""))
        elif isinstance(site, Sphinx) and _is_lost_by_myst(shown):
            message = "MyST finds no Markdown image whose address has a space, or a letter that is not ASCII"
            fix = "rename the card, or show it with an `{image}` directive"
            yield Finding(RULE, message, post.path, line, fix)
        elif shown.mention.form != "other" and not _is_reached(built, site, post.path, shown):
            message = f"the address of {shown.original} would lead nowhere on the site that {site.name} builds"
            if _is_reached(built, site, post.path, shown._replace(mention=shown.mention._replace(form="link"))):
                message += ", since it stands in HTML"
                fix = _way_out(site, kind, name)
            else:
                fix = _how_to_reach(built, site, post.path, shown)
            # A notice still tells its readers all that changed.
            yield Finding(RULE, message, post.path, line, fix, level="note" if kind == EDITION else "error")


def _how_to_reach(built: ProjectBuild, site: Site, post: str, shown: Shown) -> str:
    keys, folder = site.placement_keys(built.root.path / post), placement_of(built.settings, post).folder
    is_in_place = f'assets = "{BESIDE if folder == posixpath.dirname(post) else folder}"' in keys
    if is_in_place and site.url_of(built.root.path / shown.path) is None:
        return f"change {site.label(site.settings_file)} so that it does not leave out {shown.path}"
    return f"set {keys} in the post's entry of `posts` in {SETTINGS_FILE}, and run `evicard build`"


def _unrendered_literals(site: Site, post: str, document: Document, markers: list[Marker]) -> Iterator[Finding]:
    for marker in markers:
        wraps_blocks = marker.kind == LITERAL and marker.opening.block != marker.closing.block
        if wraps_blocks and (fix := site.lacks_for_markdown_in_div(has_attribute=marker.asks_for_markdown)):
            message = f"{site.name} would show the Markdown in this marker as it is typed"
            yield Finding(RULE, message, post, document.line(marker.opening.start), fix)


def _is_lost_by_myst(shown: Shown) -> bool:
    """It encodes an image's address as a URL, and then looks for a file of that name."""
    address = unquote(shown.mention.address)
    is_local_image = shown.mention.form == "image" and file_name("", address) is not None
    return is_local_image and (" " in address or not address.isascii())


def _way_out(site: Site, kind: str, name: str) -> str:
    if kind == CARD:
        return f"write ![]({name}.svg) in the marker's place, or {site.how_to_show_html()}"
    return site.how_to_show_html() if kind else f"write it in Markdown, or {site.how_to_show_html()}"


def _is_reached(built: ProjectBuild, site: Site, post: str, shown: Shown) -> bool:
    address, is_html = shown.mention.address, shown.mention.form == "html"
    file = built.root.path / shown.path
    if file_name(post, address) is None:
        return True  # Which host serves what is not known here.
    if not address.startswith("/"):
        return site.follows_relative(built.root.path / post, file, is_html=is_html)
    path = unquote(split_address(address)[0])
    if isinstance(site, Sphinx) and not is_html:
        return site.served / path.lstrip("/") == file
    if (url := site.url_of(file)) is None:
        return False
    if site.prefix or not path.endswith(f"/{url}"):
        return path == f"{site.prefix}/{url}"
    # A prefix may be given when the site is built. The name of the folder that it serves is none.
    return path.removesuffix(f"/{url}") not in (f"/{site.served.name}", "/content")
