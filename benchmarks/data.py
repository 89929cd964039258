"""Times look-ups, joins and counts in large receipts. `--cards` scales every size: 1000 is a tenth.

python benchmarks/data.py [--rounds 3] [--json FILE]
"""

import json
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

from harness import EVICARD, medians, peak_mib, report, row, timed

FULL_SIZE = 10_000
STATUSES = ["done"] * 7 + ["retried", "dropped", "queued"]


def records(count: int) -> Iterator[dict]:
    """Requests to a service. The ids all differ, and there are 90,000 different times."""
    rng = random.Random(19)
    for number in range(count):
        yield {
            "id": f"req-{number:07}",
            "route": f"/api/v2/{rng.choice(['items', 'users', 'orders', 'search'])}",
            "status": rng.choice(STATUSES),
            "ms": round(rng.uniform(1, 900), 2),
            "size": rng.randrange(100, 20_000),
        }


def project(folder: Path, receipts: dict[str, str], cards: list[list[str]]) -> Path:
    """A pinned project. Each card shows the values of its expressions, and names each receipt by its stem."""
    (folder / "cards").mkdir(parents=True)
    (folder / "receipts").mkdir()
    for name, text in receipts.items():
        (folder / "receipts" / name).write_text(text)
    named = "".join(f'{Path(name).stem} = "receipts/{name}"\n' for name in receipts)
    for number, expressions in enumerate(cards):
        items = ", ".join(f'{{ label = "Value", value = "{{{{ {expression} }}}}" }}' for expression in expressions)
        definition = f'title = "Requests"\n[receipts]\n{named}[[block]]\ntype = "tiles"\nitems = [{items}]\n'
        (folder / f"cards/card{number}.toml").write_text(definition)
    subprocess.run([EVICARD, "-C", folder, "pin"], check=True, stdout=subprocess.DEVNULL)
    return folder


def build(folder: Path):
    """Every run starts without the memo, and so makes every card."""
    return timed([EVICARD, "-C", folder, "build"], empty=folder / "memo")


def look_ups(scratch: Path, count: int, rounds: int) -> dict:
    rows = list(records(count))
    receipts = {"r.json": json.dumps({"rows": rows})}
    places = range(0, count, count // 100)
    indexed = [[f"r.rows[{at}].ms", f"r.rows[{at}].size", f"r.rows[{at}].status"] for at in places]
    searched = [
        [
            f"one(r.rows, it.id == '{rows[at]['id']}').ms",
            f"sum(where(r.rows, it.route == '{rows[at]['route']}'), it.size)",
            "sum(r.rows, it.ms)",
        ]
        for at in places
    ]
    took = medians(
        rounds,
        searched=build(project(scratch / "searched", receipts, searched)),
        indexed=build(project(scratch / "indexed", receipts, indexed)),
    )
    work = f"100 cards search {count:,} rows"
    return row("look_ups", work, took["searched"], took["indexed"], "plain indexing", at_most=2)


def joins(scratch: Path, count: int, rounds: int) -> dict:
    def join(size: int):
        rows = list(records(size))
        receipts = {"a.json": json.dumps(rows), "b.json": json.dumps(rows[::-1])}
        return build(project(scratch / f"join{size}", receipts, [["sum(a, one(b, it.id == outer.id).size)"]]))

    took = medians(rounds, large=join(count), small=join(count // 50))
    return row("join", f"join of {count:,} rows", took["large"], took["small"], f"{count // 50:,} rows", at_most=50)


def counts(scratch: Path, name: str, work: str, text: str, jq: list[str], rounds: int) -> Iterator[dict]:
    folder = project(scratch / name, {f"r.{name}": text}, [["count(r, it.status == 'done' and it.ms > 500)"]])
    file = folder / f"receipts/r.{name}"
    peer = ["jq", "--null-input", *jq, file]
    memory = peak_mib([EVICARD, "-C", folder, "build"])
    counted = json.loads((folder / "cards/card0.evidence.json").read_bytes())["predicate"]["values"][0]["text"]
    assert counted == subprocess.check_output(peer, text=True).strip()
    took = medians(rounds, evicard=build(folder), jq=timed(peer))
    yield row(f"{name}_count", f"count in {work}", took["evicard"], took["jq"], "jq", at_most=1)
    yield row(f"{name}_memory", "  its memory", memory, file.stat().st_size / 2**20, "the file", "MiB", at_most=6)


def rows(scratch: Path, size: int, rounds: int) -> Iterator[dict]:
    yield look_ups(scratch, 20_000 * size // FULL_SIZE, rounds)
    yield joins(scratch, 100_000 * size // FULL_SIZE, rounds)
    count = 1_000_000 * size // FULL_SIZE

    text = "".join(json.dumps(record) + "\n" for record in records(count * 105 // 100))
    jq = ['reduce (inputs | select(.status == "done" and .ms > 500)) as $_ (0; . + 1)']
    yield from counts(scratch, "jsonl", f"{len(text) / 1e6:.0f} MB of JSON Lines", text, jq, rounds)

    text = "id,route,status,ms,size\n" + "".join(",".join(map(str, each.values())) + "\n" for each in records(count))
    program = 'reduce (inputs | split(",") | select(.[2] == "done" and (.[3] | tonumber) > 500)) as $_ (0; . + 1)'
    yield from counts(scratch, "csv", f"{count:,} CSV rows", text, ["--raw-input", program], rounds)


if __name__ == "__main__":
    report(rows, __doc__, rounds=3)
