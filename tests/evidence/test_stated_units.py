"""The author's words around a figure may not give it another unit, or a lead that it does not show."""

import pytest

import evicard

RECEIPT = {
    "results": [{"command": "a", "mean": 0.002}, {"command": "b", "mean": 0.005}],
    "load_ms": 900,
    "total_s": 2,
    "save_ms": 100,
    "new": [10.0, 10.5, 11.0],
    "old": [20.0, 21.0, 22.0],
}
TIME = "{{ benchmarks(r)[0].mean }}"
TIMES = "{{ map(benchmarks(r), it.mean) }}"


def block(type, keys):
    return f'title = "T"\n[[block]]\ntype = "{type}"\n{keys}\n'


def rules(project, definition):
    return project.card(definition, RECEIPT).run("build", "--format", "json").rules


LABELLED = {
    "unit": block("tiles", f'items = [{{ label = "A", value = "{TIME}", unit = "UNIT/op" }}]'),
    "text": block("note", f'text = "It takes {TIME} UNIT per call."'),
    "Korean text": block("note", f'text = "한 번에 {TIME}UNIT가 걸린다"'),
    "key": block("note", 'text = "It takes {{ r.total_s }} UNIT in all."'),
    "label": block("tiles", f'items = [{{ label = "Time (UNIT)", value = "{TIME}" }}]'),
    "title": block("bars", f'title = "Time (UNIT)"\nitems = [{{ label = "A", value = "{TIME}" }}]'),
    "column": block("table", f'columns = ["Name", "Time (UNIT/op)"]\nitems = [{{ label = "A", cells = ["{TIME}"] }}]'),
    "row": block("table", f'items = [{{ label = "Time [UNIT]", cells = ["{TIME}"] }}]'),
    "axis": block("histogram", f'x_title = "Time (UNIT)"\nitems = [{{ label = "A", x = "{TIMES}" }}]'),
}


@pytest.mark.parametrize("where", LABELLED)
@pytest.mark.parametrize("unit", ["s", "ms"])
def test_seconds_are_never_called_milliseconds(project, where, unit):
    assert bool(rules(project, LABELLED[where].replace("UNIT", unit))) == (unit == "ms")


@pytest.mark.parametrize(("unit", "expected"), [("s", set()), ("ms", {"type"})])
def test_a_phrase_is_held_to_the_unit_in_its_words(project, unit, expected):
    project.write("evicard.toml", 'posts = ["post.md"]').write("post.md", f"It takes 0.002 {unit} a call.\n")
    assert rules(project, f'[[phrase]]\npost = "post.md"\ntext = "It takes {TIME} {unit} a call"') == expected


@pytest.mark.parametrize(
    "words", ["분", "분간", "분 만에", "분이 걸렸다", "시간", "시간 동안", "초씩", "마이크로초였다"]
)
def test_milliseconds_are_called_no_other_time_in_korean(project, words):
    assert rules(project, block("note", f'text = "{{{{ r.load_ms }}}}{words}"')) == {"type"}


def test_a_time_is_not_labelled_as_a_rate(project):
    assert rules(project, block("tiles", f'items = [{{ label = "A", value = "{TIME}", unit = "ops/s" }}]')) == {"type"}


@pytest.mark.parametrize(
    "text",
    [
        "{{ r.save_ms }} min, {{ r.load_ms }} max",
        "{{ r.load_ms }} 초과",
        "{{ r.load_ms }} 분석",
        "{{ r.load_ms }} 시간대",
        "{{ r.load_ms }}밀리초까지",
        "{{ r.load_ms / 1000 }} seconds",
        "{{ benchmarks(r)[0].mean * 1000 }} ms a call",
        "{{ round(1 / benchmarks(r)[0].mean) }} ops/s",
    ],
)
def test_converted_numbers_and_words_that_are_no_unit_pass(project, text):
    assert rules(project, block("note", f'text = "So: {text}"')) == set()


@pytest.mark.parametrize("expression", ["r.load_ms + X", "sum([r.load_ms, X])", "max(flatten([[r.load_ms], [X]]))"])
def test_numbers_whose_keys_name_two_units_do_not_meet(project, expression):
    project.write("r.json", RECEIPT)
    assert evicard.show("r.json", expression.replace("X", "r.save_ms"), project.path) in ("900", "1000")
    with pytest.raises(evicard.EvicardError, match="its key says"):
        evicard.show("r.json", expression.replace("X", "r.total_s"), project.path)


@pytest.mark.parametrize(("key", "expected"), [("save_ms", set()), ("total_s", {"type"})])
def test_best_is_not_found_across_two_units(project, key, expected):
    items = (
        f'items = [{{ label = "A", value = "{{{{ r.load_ms }}}}" }}, {{ label = "B", value = "{{{{ r.{key} }}}}" }}]'
    )
    assert rules(project, block("bars", f'best = "min"\n{items}')) == expected


@pytest.mark.parametrize(
    "definition",
    [
        block("note", 'text = "It is {{ round(speedup(SIDES), 1) }}× slower"'),
        block("note", 'text = "{{ round(speedup(SIDES), 1) }}배 느리다"'),
        block("note", 'text = "It is {{ round(speedup(SIDES), 1).value }}× faster"'),
        block("tiles", 'items = [{ label = "A", value = "{{ round(speedup(SIDES), 1) }}", unit = "× faster" }]'),
    ],
)
@pytest.mark.parametrize(("sides", "expected"), [("r.new, r.old", set()), ("r.old, r.new", {"contradiction"})])
def test_a_ratio_under_one_is_no_lead(project, definition, sides, expected):
    assert rules(project, definition.replace("SIDES", sides)) == expected


def test_a_figure_per_operation_converts_and_keeps_its_size(project):
    project.write("go.txt", "BenchmarkA-2 100 2100 ns/op 4096 B/op\n")

    def shown(text):
        return evicard.show("go.txt", text.replace("SIZE", "benchmarks(r)[0].metrics['B/op']"), project.path)

    assert shown("round(convert(benchmarks(r)[0].value, 'ns/op'))") == '"2100 ns/op"'
    assert shown("bytes(SIZE)") == '"4.1 kB"'
    assert shown("{{ SIZE }} B a call") == '"4096 B a call"'
    with pytest.raises(evicard.EvicardError, match="labelled 'kB'"):
        shown("{{ SIZE }} kB a call")


@pytest.mark.parametrize(
    "keys",
    [
        'items = [{ label = "A", x = "{{ r.new[0] }}", y = "{{ r.load_ms }}" }, POINT]',
        'items = [{ label = "A", x = "{{ r.new[0] }}", y = "{{ r.load_ms }}", unit = "ms" }, POINT]',
        'y_title = "Time (ms)"\nitems = [POINT]',
    ],
)
@pytest.mark.parametrize(("key", "expected"), [("save_ms", set()), ("total_s", {"type"})])
def test_an_axis_takes_no_series_whose_key_names_another_unit(project, keys, key, expected):
    point = f'{{ label = "B", x = "{{{{ r.new[1] }}}}", y = "{{{{ r.{key} }}}}" }}'
    assert rules(project, block("scatter", keys.replace("POINT", point))) == expected
