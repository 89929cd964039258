import pytest

from evicard.posts.scanner import scan


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "post",
    [
        "\ufeff---\ntitle: 글\n---\n가 <IMG alt=\"a > b\"\nSRC='그림&amp;.png'>",
        '> 가 <img alt="a > b"\n> src="그림&amp;.png">',
        '> <p>가<img alt="a > b"\n> src="그림&amp;.png"></p>',
        '- 가\n\n  <p><img alt="a > b"\n  src=그림&amp;.png></p>',
    ],
)
def test_a_tag_and_its_attributes_have_the_offsets_of_the_file(post, newline):
    content = post.replace("\n", newline).encode()
    [tag] = [tag for tag in scan(content).tags if tag.name == "img"]
    alt, source = tag.attributes()
    assert [(alt.name, alt.value), (source.name, source.value)] == [("alt", "a > b"), ("src", "그림&.png")]
    assert content[alt.start : alt.end] == b' alt="a > b"'
    assert content[tag.start : alt.start].lower() + content[source.end : tag.end] == b"<img>"


@pytest.mark.parametrize("written", ['[**글**](a.md "t")', "![**글**](a.md)", "[**글**][r]", "[**글**][]", "[**글**]"])
def test_a_link_has_its_address_and_the_offsets_of_its_text(written):
    content = f"앞 {written} 뒤\n\n[r]: a.md\n[**글**]: a.md\n".encode()
    [link] = scan(content).links
    assert link.address == "a.md"
    assert content[link.start : link.end].decode() == written
    assert content[link.text_start : link.text_end].decode() == "**글**"


@pytest.mark.parametrize("around", ["`{}`", "```\n{}\n```", "    {}", "<!-- {} -->", "---\na: {}\n---\n", "<script>{}"])
def test_an_example_holds_no_tag_and_no_link(around):
    markup = "a <b>b</b> [c](d)"
    document, control = scan(around.format(markup).encode()), scan(markup.encode())
    assert (len(document.tags), len(document.links)) == (0, 0)
    assert (len(control.tags), len(control.links)) == (2, 1)


def test_visible_text_is_prose_code_or_a_link():
    content = "가`나`[다](x)<kbd>라</kbd><a href=x>마</a>바\n\n```\n사\n```".encode()
    pieces = [piece for passage in scan(content).passages for piece in passage.pieces]
    assert [piece.kind for piece in pieces] == ["prose", "code", "link", "markup", "link", "prose", "code"]
    assert [content[piece.offset :].decode().lstrip("`")[0] for piece in pieces] == list("가나다라마바사")
