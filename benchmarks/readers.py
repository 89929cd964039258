"""CPU time of every reader at a usual size and at ten times that, and of the JUnit reader beside junitparser.

A ratio near 10 is linear. Name kinds, such as `coverage`, to run only those.
`--large` reads a 100 MB JSON Lines file instead, and prints the peak memory.
"""

import gc
import sys
import time
from collections.abc import Callable

from reader_inputs import INPUTS, RECORD, junit, lines

from evicard.receipts.receipt import Receipt
from evicard.reports.benchmarks import read_benchmarks
from evicard.reports.coverage import read_coverage
from evicard.reports.findings import read_findings
from evicard.reports.tests import read_tests
from evicard.reports.xml_data import read_xml
from evicard.values.model import Value, receipt_value

READERS = {
    "tests": read_tests,
    "coverage": read_coverage,
    "findings": read_findings,
    "benchmarks": read_benchmarks,
    "xml": read_xml,
}
USUAL = 10_000


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def reading(function: str, name: str, content: bytes) -> Callable[[], object]:
    def work() -> Value:
        value = receipt_value(Receipt(name, content, ""))
        return value if function == "parse" else READERS[function](value, None)

    return work


def with_junitparser(content: bytes) -> tuple[int, int]:
    """The same question: how many tests are there, and how many passed."""
    from junitparser import JUnitXml

    passed = [case.is_passed for suite in JUnitXml.fromstring(content) for case in suite]
    return len(passed), sum(passed)


def large() -> None:
    import resource

    content = lines("", RECORD + "\n")(1_300_000).encode()
    taken = seconds(reading("parse", "data.jsonl", content))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    print(f"JSON Lines, {len(content) / 1e6:.0f} MB: {taken:.1f} s, peak {peak:.0f} MiB")


def main() -> None:
    gc.set_threshold(100_000)  # As the command line does.
    if "--large" in sys.argv:
        large()
        return
    print(f"{'reader':18}{USUAL:>10,}{10 * USUAL:>10,}  ratio")
    for function in sys.argv[1:] or INPUTS:
        for name, make in INPUTS[function].items():
            usual = seconds(reading(function, name, make(USUAL).encode()), 2)
            tenfold = seconds(reading(function, name, make(10 * USUAL).encode()), 1 if usual > 0.1 else 2)
            print(f"{name:18}{usual:9.3f}s{tenfold:9.3f}s{tenfold / usual:7.1f}", flush=True)
    if sys.argv[1:]:
        return
    content = junit(10 * USUAL).encode()
    ours, theirs = seconds(reading("tests", "junit.xml", content), 5), seconds(lambda: with_junitparser(content), 5)
    print(f"JUnit, {10 * USUAL:,} cases: evicard {ours:.3f} s, junitparser {theirs:.3f} s, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
