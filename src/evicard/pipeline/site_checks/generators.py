"""What each site generator publishes at its settings, and which addresses in a page it can follow."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from urllib.parse import urlsplit

from pathspec import GitIgnoreSpec

from evicard.pipeline.site_checks.configs import (
    Config,
    first_file,
    is_on,
    read_config,
    read_text,
    setting,
    text_of,
    texts_of,
)

_ADD_ATTRIBUTE = 'add markdown="1" to its tag'
_DATA_SUFFIXES = ("toml", "yaml", "yml", "json")
_STATIC_FOLDERS = {
    "docusaurus.config.*": ("Docusaurus", "static"),
    "gatsby-config.*": ("Gatsby", "static"),
    "astro.config.*": ("Astro", "public"),
    "next.config.*": ("Next.js", "public"),
    "nuxt.config.*": ("Nuxt", "public"),
    "vite.config.*": ("Vite", "public"),
    ".vitepress": ("VitePress", "public"),
}


def _joined(folder: Path, name: str) -> Path:
    return Path(os.path.normpath(folder / name))


def _below(path: Path, folder: Path) -> str | None:
    return path.relative_to(folder).as_posix() if path.is_relative_to(folder) else None


def _url_path(url: str) -> str:
    with suppress(ValueError):
        return urlsplit(url).path.rstrip("/")
    return ""


def _links_in(folder: Path) -> Iterator[Path]:
    if folder.is_symlink():
        yield folder
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(".") or entry.name == "node_modules":
                continue
            if entry.is_symlink():
                yield Path(entry)
            elif entry.is_dir():
                yield from _links_in(Path(entry))


class Site:
    """A site that publishes one folder as it is. Nothing is known of how it treats a page. All paths are absolute."""

    shows_html = True
    shows_inline_div = True
    """Whether a `div` may stand in a line of text or in a cell of a Markdown table."""
    copies_linked_files = False

    def __init__(self, name: str, settings_file: Path, served: Path, project: Path) -> None:
        self.name = name
        self.settings_file = settings_file
        self.served = served
        self.prefix = ""
        """The path at which the site is served, if its settings give one."""
        self._project = project

    def label(self, path: Path) -> str:
        return Path(os.path.relpath(path, self._project)).as_posix()

    def url_of(self, file: Path) -> str | None:
        """The file's address below the site's root, or None if it is not published."""
        place = self.place_of(file)
        return self._url_at(place) if place else None

    def place_of(self, file: Path) -> Path | None:
        """Where the generator comes upon the file and publishes it: in its own place, or behind a symbolic link."""
        linked = (link / file.relative_to(target) for link, target in self._links if file.is_relative_to(target))
        return next((place for place in (file, *linked) if self._url_at(place) is not None), None)

    def _url_at(self, file: Path) -> str | None:
        return _below(file, self.served)

    def _sources(self) -> list[Path]:
        """The folders from which it publishes."""
        return [self.served]

    @cached_property
    def _links(self) -> list[tuple[Path, Path]]:
        return [(link, Path(os.path.realpath(link))) for folder in self._sources() for link in _links_in(folder)]

    def how_to_exclude(self, paths: list[Path]) -> str:
        return "move them out of the folders that it publishes"

    def has_page(self, post: Path) -> bool:
        return False

    def follows_relative(self, post: Path, file: Path, *, is_html: bool) -> bool:
        """Whether a relative address in the page of `post` still leads to `file`."""
        return True

    def placement_keys(self, post: Path) -> str:
        """The keys of `posts` with which a post's plain figures are shown."""
        return 'assets = "beside"'

    def how_to_show_html(self) -> str:
        return f"set {self._served_keys()} in its entry of `posts`"

    def lacks_for_markdown_in_div(self, *, has_attribute: bool) -> str | None:
        """What the author must do before the Markdown in a `div` is rendered. CommonMark needs nothing."""
        return None

    def _served_keys(self, folder: str = "assets/cards") -> str:
        return f'assets = "{self.label(self.served / folder)}", base_url = "{self.prefix}/{folder}"'


class MkDocs(Site):
    def __init__(self, settings_file: Path, project: Path) -> None:
        config = read_config(settings_file)
        docs = _joined(settings_file.parent, text_of(config, "docs_dir", "docs"))
        super().__init__("MkDocs", settings_file, docs, project)
        self.prefix = _url_path(text_of(config, "site_url"))
        self._has_folder_urls = is_on(text_of(config, "use_directory_urls", "true"))
        self._reads_attribute = bool(
            re.search(r"\b(?:md_in_html|extra)\b", str(setting(config, "markdown_extensions")))
        )
        patterns = [".*", "/templates/", *text_of(config, "exclude_docs").splitlines()]
        self._excluded = GitIgnoreSpec.from_lines(patterns[:2])
        with suppress(ValueError):
            self._excluded = GitIgnoreSpec.from_lines([*patterns, *text_of(config, "draft_docs").splitlines()])

    def _url_at(self, file: Path) -> str | None:
        name = _below(file, self.served)
        return None if name is None or self._excluded.match_file(name) else name

    def how_to_exclude(self, paths: list[Path]) -> str:
        lines = " and ".join(f"/{_below(path, self.served)}" for path in paths)
        return f"add {lines} to `exclude_docs` in {self.label(self.settings_file)}, one pattern a line"

    def has_page(self, post: Path) -> bool:
        return self.url_of(post) is not None

    def follows_relative(self, post: Path, file: Path, *, is_html: bool) -> bool:
        is_in_place = post.stem in ("index", "README") or not self._has_folder_urls
        return self.url_of(file) is not None and (is_in_place or not is_html)

    def lacks_for_markdown_in_div(self, *, has_attribute: bool) -> str | None:
        if self._reads_attribute:
            return None if has_attribute else _ADD_ATTRIBUTE
        return f"{_ADD_ATTRIBUTE}, and `md_in_html` to `markdown_extensions` in {self.label(self.settings_file)}"


class Hugo(Site):
    def __init__(self, settings_file: Path, folder: Path, project: Path) -> None:
        config = read_config(settings_file)
        self._static = [_joined(folder, name) for name in texts_of(config, "staticDir") or ["static"]]
        super().__init__("Hugo", settings_file, self._static[0], project)
        self._content = _joined(folder, text_of(config, "contentDir", "content"))
        self.prefix = _url_path(text_of(config, "baseURL"))
        self._ignored = texts_of(config, "ignoreFiles")
        self.shows_html = is_on(setting(_hugo_section(folder, config, "markup"), "goldmark", "renderer", "unsafe"))
        self._has_folder_urls = not is_on(setting(config, "uglyURLs"))
        mounts = setting(_hugo_section(folder, config, "module"), "mounts")
        self._has_mounts = mounts is not None
        self._mounted: dict[Path, str] = {}
        """The address of each folder or file that is mounted where Hugo publishes."""
        for mount in mounts if isinstance(mounts, list) else ():
            component, _, url = text_of(mount, "target").strip("/").partition("/")
            if component in ("static", "content"):
                self._mounted[_joined(folder, text_of(mount, "source"))] = url

    def _url_at(self, file: Path) -> str | None:
        if (name := _below(file, self._content)) is not None:
            return None if self._is_ignored(file) else name
        for source, url in [*((folder, "") for folder in self._static), *self._mounted.items()]:
            if (name := _below(file, source)) is not None:
                return Path(url, name).as_posix()
        return None

    def _sources(self) -> list[Path]:
        return [self._content, *self._static, *self._mounted]

    def has_page(self, post: Path) -> bool:
        return _below(post, self._content) is not None and not self._has_mounts and not self._is_ignored(post)

    def follows_relative(self, post: Path, file: Path, *, is_html: bool) -> bool:
        # A page's own files go with it, whatever its address becomes.
        return self._is_bundle(post) and file.is_relative_to(post.parent) and self.url_of(file) is not None

    def placement_keys(self, post: Path) -> str:
        return super().placement_keys(post) if self._is_bundle(post) else self._served_keys("cards")

    def how_to_show_html(self) -> str:
        return f"set `markup.goldmark.renderer.unsafe = true` in {self.label(self.settings_file)}"

    def _is_ignored(self, file: Path) -> bool:
        with suppress(re.error):
            return any(re.search(pattern, file.as_posix()) for pattern in self._ignored)
        return False

    def _is_bundle(self, post: Path) -> bool:
        """Whether the post's page lies in a folder with the files beside the post."""
        return self._has_folder_urls and post.name.partition(".")[0] in ("index", "_index")


def _hugo_section(folder: Path, config: Config, key: str) -> object:
    """A section of the settings may have a file of its own."""
    file = first_file(folder, *(f"config/_default/{key}.{suffix}" for suffix in _DATA_SUFFIXES))
    return read_config(file) if file else setting(config, key)


class Jekyll(Site):
    def __init__(self, settings_file: Path, project: Path) -> None:
        config = read_config(settings_file)
        source = _joined(settings_file.parent, text_of(config, "source", "."))
        super().__init__("Jekyll", settings_file, source, project)
        self.prefix = _url_path(text_of(config, "baseurl"))
        self._excluded = [pattern.lstrip("/") for pattern in [*texts_of(config, "exclude"), "node_modules", "vendor/"]]
        collections = setting(config, "collections")
        names = collections if isinstance(collections, dict) else ()
        self._included = {f"_{name}" for name in names if is_on(setting(collections, name, "output"))} - {"_posts"}
        self._included.update(texts_of(config, "include"))
        self._has_kramdown = text_of(config, "markdown", "kramdown").lower() == "kramdown"
        self.shows_inline_div = not self._has_kramdown
        permalink = text_of(config, "permalink")
        self._has_folder_urls = permalink == "pretty" or permalink.endswith("/")

    def _url_at(self, file: Path) -> str | None:
        name = _below(file, self.served)
        if name is None or self._is_excluded(name):
            return None
        is_special = any(part[0] in "_.#~" and part not in self._included for part in name.split("/"))
        return None if is_special else name

    def how_to_exclude(self, paths: list[Path]) -> str:
        names = ", ".join(str(_below(path, self.served)) for path in paths)
        return f"add `exclude: [{names}]` to {self.label(self.settings_file)}"

    def has_page(self, post: Path) -> bool:
        name = _below(post, self.served)
        if name is None or self._is_excluded(name):
            return False
        # Any other file without front matter is copied, and not rendered.
        return "_posts" in name.split("/") or (self.url_of(post) is not None and read_text(post).startswith("---"))

    def follows_relative(self, post: Path, file: Path, *, is_html: bool) -> bool:
        if self.url_of(file) is None or any(part[0] == "_" for part in post.relative_to(self.served).parts):
            return False
        has_permalink = re.search(r"(?m)^permalink:", read_text(post).partition("\n---")[0]) is not None
        return not has_permalink and (post.stem == "index" or not self._has_folder_urls)

    def placement_keys(self, post: Path) -> str:
        return self._served_keys()

    def lacks_for_markdown_in_div(self, *, has_attribute: bool) -> str | None:
        return None if has_attribute or not self._has_kramdown else _ADD_ATTRIBUTE

    def _is_excluded(self, name: str) -> bool:
        parts = name.split("/")
        paths = ["/".join(parts[:depth]) for depth in range(1, len(parts) + 1)]
        return any(name.startswith(one) or any(fnmatchcase(path, one) for path in paths) for one in self._excluded)


class Sphinx(Site):
    """It copies whatever a Markdown image or link names, wherever that lies, and nothing that HTML names."""

    copies_linked_files = True

    def __init__(self, settings_file: Path, config: Config, project: Path) -> None:
        super().__init__("Sphinx", settings_file, settings_file.parent, project)
        self._copied = {_joined(self.served, name): "_static/" for name in texts_of(config, "html_static_path")}
        self._copied |= {_joined(self.served, name): "" for name in texts_of(config, "html_extra_path")}
        self._reads_markdown = "myst_" in read_text(settings_file)

    def _url_at(self, file: Path) -> str | None:
        for folder, url in self._copied.items():
            if (name := _below(file, folder)) is not None:
                return url + (file.name if name == "." else name)
        return None

    def _sources(self) -> list[Path]:
        return list(self._copied)

    def how_to_exclude(self, paths: list[Path]) -> str:
        return f"take them out of `html_static_path` and `html_extra_path` in {self.label(self.settings_file)}"

    def has_page(self, post: Path) -> bool:
        return self._reads_markdown and _below(post, self.served) is not None

    def follows_relative(self, post: Path, file: Path, *, is_html: bool) -> bool:
        return not is_html

    def how_to_show_html(self) -> str:
        keys = self._served_keys("_static/cards")
        return f"set {keys} in its entry of `posts`, with `_static` in `html_static_path`"


def sites_in(folder: Path, project: Path) -> Iterator[Site]:
    """The sites whose settings lie in `folder`."""
    if found := first_file(folder, "mkdocs.yml", "mkdocs.yaml"):
        yield MkDocs(found, project)
    if found := _hugo_settings(folder):
        yield Hugo(found, folder, project)
    if found := first_file(folder, "_config.yml", "_config.yaml", "_config.toml"):
        # Hexo and Jupyter Book have a file of the same name.
        if '"hexo"' in read_text(folder / "package.json"):
            yield Site("Hexo", found, _joined(folder, text_of(read_config(found), "source_dir", "source")), project)
        elif not (folder / "_toc.yml").exists() and not (folder / ".nojekyll").exists():
            yield Jekyll(found, project)
    if (found := first_file(folder, "conf.py")) and "extensions" in read_text(found):
        yield Sphinx(found, read_config(found), project)
    for pattern, (name, served) in _STATIC_FOLDERS.items():
        if found := next(folder.glob(pattern), None):
            yield Site(name, found, _joined(folder, served), project)
    # Many repositories keep this file though a workflow publishes another folder.
    if (found := first_file(folder, ".nojekyll")) and next(folder.glob("*.html"), None):
        yield Site("GitHub Pages", found, folder, project)


def jekyll_without_settings(folder: Path, project: Path) -> Site | None:
    """Jekyll needs no settings file. Frameworks from npm use the name `_posts` too."""
    if (folder / "package.json").exists():
        return None
    if (folder / "_posts").is_dir() or re.search("jekyll|github-pages", read_text(folder / "Gemfile")):
        return Jekyll(folder / "_config.yml", project)
    return None


def _hugo_settings(folder: Path) -> Path | None:
    names = [f"{stem}.{suffix}" for stem in ("hugo", "config") for suffix in _DATA_SUFFIXES]
    found = first_file(folder, *names, *(f"config/_default/{name}" for name in names))
    # Many programs have a `config.toml`.
    return found if found and (found.stem == "hugo" or setting(read_config(found), "baseURL") is not None) else None
