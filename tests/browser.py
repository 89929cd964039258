"""A headless Chromium page for tests."""

from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO

from PIL import Image
from playwright.sync_api import Page, sync_playwright
from tools import require_tool

_NAMES = ("chromium", "chromium-browser", "google-chrome", "chrome")
# Grey anti-aliasing and no hinting make pixels comparable between machines.
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-lcd-text", "--font-render-hinting=none"]


@contextmanager
def chromium_page(scale: float = 1) -> Iterator[Page]:
    """An offline page. Only one can be open in a process, so hold it in a fixture of module scope at most."""
    executable = require_tool(*_NAMES)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=_FLAGS)
        try:
            yield browser.new_page(device_scale_factor=scale, offline=True)
        finally:
            browser.close()


def picture(page: Page, svg: bytes, width: float, background: str = "#fff") -> Image.Image:
    """`svg` as a page shows it in an `<img>` that is `width` CSS px wide."""
    address = "data:image/svg+xml;base64," + b64encode(svg).decode()
    page.set_content(f'<body style="margin:0;background:{background}"><img width="{width}" src="{address}">')
    return Image.open(BytesIO(page.locator("img").screenshot())).convert("RGB")
