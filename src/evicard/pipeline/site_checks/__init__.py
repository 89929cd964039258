"""Holds a project to the site generator around it, which must publish each figure and no receipt."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from evicard.base.files import Root

if TYPE_CHECKING:
    from evicard.base.findings import Finding
    from evicard.pipeline.project import ProjectBuild

_SIGNS = {"mkdocs", "hugo", "config", "_config", "conf", "docusaurus", "astro", "next", "vite", "nuxt", "gatsby-config"}
_WHOLE_NAMES = (".nojekyll", ".vitepress", "_posts", "Gemfile")
_MOST_FOLDERS_ABOVE = 4
_DEPTH_OF_RECEIPTS = 2


def site_findings(built: "ProjectBuild") -> "list[Finding]":
    """Most projects have no site, and then load none of the code for one."""
    posts, pins = [post.path for post in built.posts], built.builder.store.pins
    folders = [folder for folder in _folders(built.root, posts, pins) if _may_hold_a_site(folder)]
    if not folders:
        return []
    from evicard.pipeline.site_checks.findings import lost_figures, published_receipts
    from evicard.pipeline.site_checks.generators import jekyll_without_settings, sites_in

    sites = [site for folder in folders for site in sites_in(folder, built.root.path)]
    if not sites:
        around = (folder for folder in folders if built.root.path.is_relative_to(folder))
        sites = [site for folder in around if (site := jekyll_without_settings(folder, built.root.path))]
    return [*published_receipts(built, sites), *lost_figures(built, sites)]


def _folders(root: Root, posts: Iterable[str], receipts: Iterable[str]) -> Iterator[Path]:
    """Where a site's settings may lie: around the posts and the receipts, up to the top of the repository."""
    inside = {folder for post in posts for folder in Path(post).parents}
    inside |= {Path(*parts[:depth]) for parts in _leading_folders(receipts) for depth in range(len(parts) + 1)}
    yield from (root.path / folder for folder in sorted(inside | {Path()}, key=lambda one: (-len(one.parts), one)))
    below = root.path
    for folder in root.path.parents[:_MOST_FOLDERS_ABOVE]:
        if (below / ".git").exists():
            return
        yield (below := folder)


def _leading_folders(paths: Iterable[str]) -> set[tuple[str, ...]]:
    found = {tuple(path.split("/")[:-1][:_DEPTH_OF_RECEIPTS]) for path in paths}
    return {parts for parts in found if parts[:1] != ("receipts",)}


def _may_hold_a_site(folder: Path) -> bool:
    try:
        names = os.listdir(folder)
    except OSError:
        return False
    return any(name.partition(".")[0] in _SIGNS or name in _WHOLE_NAMES for name in names)
