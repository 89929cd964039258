"""The annotated picture shows the figure at its shown width, with boxes where the findings are."""

from io import BytesIO

import pytest
from linter.figures import CONTRACT, figure, token
from PIL import Image

from evicard.linter.annotate import annotate

RED, GREEN = (0xD1, 0x00, 0x2F), (0, 255, 0)


def drawn(source: bytes, **options) -> Image.Image:
    return Image.open(BytesIO(annotate(source, CONTRACT, "figure.svg", **options))).convert("RGB")


def has(picture: Image.Image, colour: tuple[int, int, int], box=None) -> bool:
    return colour in {each for _, each in picture.crop(box).getcolors(1 << 24)}


@pytest.mark.parametrize(
    "root", ['viewBox="0 0 1200 400"', 'width="1200" height="400"', 'width="900pt" height="300pt"']
)
def test_only_the_failing_text_is_boxed(root):
    picture = drawn(figure(token() + token('x="800" font-size="40"'), root))
    assert picture.width == 600
    assert has(picture, RED, (45, 36, 80, 56))
    assert not has(picture, RED, (100, 0, 600, 200))
    assert picture.crop((400, 35, 450, 50)).convert("L").getextrema()[0] < 60  # The good text is drawn.


def test_a_figure_that_holds_is_shown_as_it_is():
    picture = drawn(figure(token()))
    assert picture.size == (600, 200)
    assert not has(picture, RED)


def test_the_twin_is_drawn_in_place_of_the_source():
    assert has(drawn(figure(token()), drawing=figure('<rect width="9" height="9" fill="#0f0"/>')), GREEN)


def test_a_colour_in_a_variable_is_drawn():
    assert has(drawn(figure('<g style="--a:#0f0"><rect width="9" height="9" fill="var(--a)"/></g>')), GREEN)


def test_a_picture_is_drawn_if_embedded_and_never_read_from_disk(tmp_path):
    from base64 import b64encode

    Image.new("RGB", (9, 9), GREEN).save(file := tmp_path / "green.png")
    image = '<image width="50" height="50" href="%s"/>' + token()
    assert has(drawn(figure(image % f"data:image/png;base64,{b64encode(file.read_bytes()).decode()}")), GREEN)
    assert not has(drawn(figure(image % file)), GREEN)


@pytest.mark.parametrize("source", [b"<svg", figure('<use id="a" href="#a"/>')])
def test_a_refused_file_gives_a_picture_of_the_refusal(source):
    picture = drawn(source)
    assert picture.width == 600
    assert 20 < picture.height < 100
