"""Input past a limit is refused in a process that has little memory and time, and with no traceback."""

import pytest

resource = pytest.importorskip("resource")

NOTE = '[[block]]\ntype = "note"\ntext = "{{ %s }}"'


def doubling(first, step, last):
    values = [
        f'_a0 = "{{{{ {first} }}}}"',
        *(f'_a{n + 1} = "{{{{ {step.replace("X", f"_a{n}")} }}}}"' for n in range(60)),
    ]
    return "[values]\n" + "\n".join(values) + "\n" + NOTE % last.replace("X", "_a60")


def capped():
    resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
    resource.setrlimit(resource.RLIMIT_CPU, (40, 40))


CASES = {
    "nesting": ("[" * 2000 + "]" * 2000, NOTE % "count(r)", 3),
    "digits": ("9" * 5000, NOTE % "r", 3),
    "exponent": ("1e999999999", NOTE % "r + 1", 3),
    "surrogate": ('"\\ud800"', NOTE % "r", 3),
    "power": ("9", NOTE % "r ** 99 ** 99 ** 99", 3),
    "squares": ("9.5", doubling("r", "X * X", "X"), 3),
    "text doubling": ('"ab"', doubling("r", "X ~ X", "X"), 2),
    "list doubling": ("1", doubling("[r]", "[X, X]", "X == X"), 2),
    "long word": (f'"{"7" * 90_000}"', NOTE % "r", 1),
    "deep expression": ("1", NOTE % ("(" * 1500 + "r" + ")" * 1500), 2),
    "long expression": ("1", NOTE % ("r + " * 2000 + "r"), 2),
    "long chain": ("1", NOTE % ("r+" * 1500 + "r"), 2),
    "deep definition": ("1", "literals = " + "[" * 5000 + "]" * 5000, 2),
    "quadratic work": (str(list(range(20_000))), NOTE % "count(r, count(r[it:], it > 0) > 0)", 2),
    "empty repeats": (
        str([[]] * 4000),
        '[[block]]\ntype = "table"\nitems = [{ each = "a in r", cells = [{ each = "b in r" }] }]',
        2,
    ),
}


@pytest.mark.parametrize(("receipt", "definition", "code"), CASES.values(), ids=CASES)
def test_a_clear_refusal(project, receipt, definition, code):
    result = project.card(definition, receipt).spawn("build", "--format", "json", preexec_fn=capped)
    assert (result.code, result.stderr) == (code, "")
    assert result.rules <= {"limit", "unreadable", "overflow"}
    assert "for this machine" not in result.stdout


def test_a_huge_file_is_refused_unread(project):
    project.card(NOTE % "r", "1")
    with open(project.path / "receipts/r.json", "wb") as sparse:
        sparse.truncate(2**34)
    result = project.spawn("check", preexec_fn=capped)
    assert (result.code, "past the limit" in result.stderr) == (3, True)
