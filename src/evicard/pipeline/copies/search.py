"""Finds the file that a site would show for an address. Generators have many ways to write one."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from urllib.parse import unquote

from evicard.base.files import Root, project_name
from evicard.base.outputs import EVIDENCE_SUFFIX, SVG_SUFFIX
from evicard.pipeline.copies.mentions import Mention
from evicard.pipeline.own_files import SITE_OUTPUTS, own_files
from evicard.posts.addresses import split_address
from evicard.posts.placement import Placement

_SERVED_FOLDERS = ("static", "public", "docs", "assets")
"""Where site generators look for an address that starts at the site's root."""


class FileSearch:
    def __init__(self, root: Root) -> None:
        self._root = root

    def by_path(self, placement: Placement, mention: Mention) -> str | None:
        """Where the address leads in the project, or in a folder that sites usually serve."""
        return next(filter(self._root.exists, _possible_files(placement, mention)), None)

    def by_ending(self, post: str, mention: Mention) -> list[str]:
        """The files whose paths end most like the address, be that a URL, an alias or a name that a theme looks up."""
        parts = project_name(unquote(split_address(mention.address)[0])).strip("/").split("/")
        ranks: dict[str, tuple[bool, int]] = {}
        for path in self._by_name.get(parts[-1], ()):
            folders = path.split("/")[:-1]
            shared = len(posixpath.commonprefix([parts[:-1][::-1], folders[::-1]]))
            # A name alone says little, unless the address or the served path has nothing more.
            if shared or len(parts) == 1 or not folders or folders[-1] in _SERVED_FOLDERS:
                is_built = set(folders).difference(post.split("/")).intersection(SITE_OUTPUTS)
                ranks[path] = not is_built, shared
        return [path for path, rank in ranks.items() if rank == max(ranks.values())]

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        paths = defaultdict(list)
        for path in own_files(self._root, (SVG_SUFFIX, EVIDENCE_SUFFIX, ".png")):
            paths[posixpath.basename(path)].append(path)
        return paths


def _possible_files(placement: Placement, mention: Mention) -> Iterator[str]:
    path = placement.file_at(mention.address)
    if path is None:
        return
    yield path
    if mention.address.startswith("/") or mention.form == "other":
        from_root = Placement("").file_at(mention.address) or ""
        # The site's root is a folder above the post, and its URL may begin with a folder that is none on disk.
        folders = [placement.post.rsplit("/", up)[0] for up in range(1, placement.post.count("/") + 1)]
        for name in (from_root, from_root.partition("/")[2]):
            for folder in [*folders, ""] if name else ():
                yield from (posixpath.join(folder, served, name) for served in ("", *_SERVED_FOLDERS))
    else:
        # A page has a folder of its own on most sites, and an address may be written from there.
        yield Placement(f"{placement.post}/page").file_at(mention.address) or path
