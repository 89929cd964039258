"""The reference has an example of every key and function, and each example runs.

The examples that are whole files with a session are run by test_docs.py.
"""

import json
import re
import tomllib

import msgspec.inspect
import pytest
from fontTools.ttLib import TTCollection, TTFont
from manual import REFERENCE_WITH_SESSIONS, fences, page
from support import REPOSITORY

import evicard
from evicard.definitions.card import CardSpec, CustomSpec
from evicard.definitions.settings import Settings
from evicard.evidence.blocks import block_specs
from evicard.reports.functions import FUNCTIONS

PAGES_OF_EXPRESSIONS = ["expressions.md", "comparisons.md", "reports.md", "receipts.md"]
ROW = r"^\| `(.+?)` \| `(.+?)` \|"
FIGURE = """<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 800 60"><rect width="800" height="60" fill="#fff"/>
<text x="20" y="40" font-size="20">Figure</text></svg>"""


def toml_examples(name):
    return [(file, body) for _, file, body in fences(page(name), "toml")]


def expression_examples(name):
    """Each row of a table of examples, as the sample file above it, the expression and its result."""
    text = page(name)
    for table in re.finditer(r"^\| Example \| Gives \|.*\n.*\n((?:\|.*\n)+)", text, re.MULTILINE):
        _, file, body = [fence for fence in fences(text[: table.start()]) if fence[1]][-1]
        rows = re.findall(ROW, table[1], re.MULTILINE)
        assert len(rows) == table[1].count("\n"), table[1]
        for expression, result in rows:
            yield file, body, expression, result


@pytest.mark.parametrize("name", PAGES_OF_EXPRESSIONS)
def test_each_expression_gives_what_its_row_says(project, name):
    examples = list(expression_examples(name))
    assert examples
    for file, body, expression, result in examples:
        shown = evicard.show(file, expression, project.write(file, body).path)
        assert json.loads(shown, parse_float=str) == json.loads(result, parse_float=str), expression


def test_every_function_has_an_example_that_runs():
    rows = [expression for name in PAGES_OF_EXPRESSIONS for _, _, expression, _ in expression_examples(name)]
    definitions = [body for name in REFERENCE_WITH_SESSIONS for file, body in toml_examples(name) if file]
    called = re.findall(r"\b(\w+)\(", "\n".join(rows + definitions))
    assert set(FUNCTIONS) - set(called) == set()


def test_each_example_of_a_block_builds(project):
    receipt = fences(page("blocks.md"), "json")[0][2]
    for _, block in toml_examples("blocks.md"):
        project.card(block, receipt).ok("build")
        assert any(name.startswith("block1") for name in project.values()), block


@pytest.mark.parametrize(
    "example", [body for _, body in toml_examples("settings.md")], ids=lambda body: body.split()[0]
)
def test_each_example_of_the_settings_builds(project, example):
    for post in ("README.md", "README.ko.md", "CHANGELOG.md", "docs/benchmarks.md", "posts/first.md"):
        project.write(post, "Words.\n")
    project.write("docs/figure.svg", FIGURE)
    if "fonts" in tomllib.loads(example):
        font = min((REPOSITORY / "src/evicard/typeset/fonts").glob("*.ttf"), key=lambda path: path.stat().st_size)
        project.write("fonts/Symbols.ttf", font.read_bytes())
        collection = TTCollection()
        collection.fonts = [TTFont(font), TTFont(font)]
        collection.save(project.path / "fonts/NotoSansCJK-Regular.ttc")
        project.ok("pin", "fonts")
    gate = '[[block]]\ntype = "gate"\nitems = [{ label = "Tests", verdict = "{{ r.ok }}" }]'
    project.write("evicard.toml", example).card(gate, {"ok": True}).ok("build")
    project.ok("check")


def key_name(struct, field):
    """A key that several tables inherit is one key, named for the class that declares it."""
    owner = next(base for base in struct.cls.__mro__ if field.name in getattr(base, "__annotations__", {}))
    return f"{owner.__name__}.{field.encode_name}"


def structs_in(kind):
    """The tables that a value of this type may be or hold."""
    if isinstance(kind, msgspec.inspect.StructType):
        return [kind]
    inner = [getattr(kind, name) for name in ("type", "item_type", "value_type") if hasattr(kind, name)]
    return [struct for one in [*inner, *getattr(kind, "types", ())] for struct in structs_in(one)]


def declared_keys(struct):
    for field in struct.fields:
        yield key_name(struct, field)
        for inner in structs_in(field.type):
            yield from declared_keys(inner)


def used_keys(kind, value):
    if isinstance(kind, msgspec.inspect.Metadata):
        yield from used_keys(kind.type, value)
    elif isinstance(kind, msgspec.inspect.UnionType):
        for one in kind.types:
            yield from used_keys(one, value)
    elif isinstance(kind, msgspec.inspect.CollectionType) and isinstance(value, list):
        for element in value:
            yield from used_keys(kind.item_type, element)
    elif isinstance(kind, msgspec.inspect.DictType) and isinstance(value, dict):
        for member in value.values():
            yield from used_keys(kind.value_type, member)
    elif isinstance(kind, msgspec.inspect.StructType) and isinstance(value, dict):
        for field in kind.fields:
            if field.encode_name in value:
                yield key_name(kind, field)
                yield from used_keys(field.type, value[field.encode_name])


def keys_without_an_example(spec, examples):
    struct = msgspec.inspect.type_info(spec)
    return set(declared_keys(struct)) - {key for example in examples for key in used_keys(struct, example)}


def example_definitions():
    files = [pair for name in REFERENCE_WITH_SESSIONS for pair in toml_examples(name) if pair[0].startswith("cards/")]
    return [tomllib.loads(body) for _, body in files + toml_examples("blocks.md")]


def test_every_setting_has_an_example():
    examples = [tomllib.loads(body) for _, body in toml_examples("settings.md")]
    assert keys_without_an_example(Settings, examples) == set()
    assert {"Post.assets", "Colours.pass", "FontFile.index"} <= keys_without_an_example(Settings, [{"posts": ["a"]}])


def test_every_key_of_a_definition_has_an_example():
    assert keys_without_an_example(CardSpec, example_definitions()) == set()


def test_every_key_of_a_block_or_an_item_has_an_example():
    specs = block_specs()
    declared = {key for spec in [*specs.values(), CustomSpec] for key in declared_keys(msgspec.inspect.type_info(spec))}
    used = {
        key
        for definition in example_definitions()
        for block in definition.get("block", [])
        for key in used_keys(msgspec.inspect.type_info(specs.get(block["type"], CustomSpec)), block)
    }
    assert declared - used == set()
