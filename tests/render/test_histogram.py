from itertools import pairwise

import pytest
from drawing import SETTINGS, body, draw, rects, refusal, texts
from hypothesis import given
from hypothesis import strategies as st
from support import SVG

from evicard.evidence import bins


def histogram(*lists, **keys):
    return {"type": "histogram", "items": [{"x": samples} for samples in lists], **keys}


def bars(project):
    return [[float(one.get(key)) for key in ("x", "width", "height")] for one in body(project).findall(SVG + "rect")]


def test_an_empty_bin_keeps_its_place_and_a_sample_on_an_edge_is_in_the_upper_bin(project):
    draw(project, histogram([0.1, 0.15, 0.3, 0.7], bins=7))
    assert project.values()["block1.item1.x"] == "0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8"
    assert project.values()["block1.item1.y"] == "2, 0, 1, 0, 0, 0, 1"
    (first, width, tall), (second, _, short), (third, _, _) = bars(project)
    assert [second - first, third - first] == pytest.approx([2 * (width + 1), 6 * (width + 1)], abs=0.7)
    assert tall == pytest.approx(2 * short, abs=0.2)


def test_percentiles_are_interpolated_written_and_marked_where_they_lie(project):
    draw(project, histogram([*range(0, 100, 10), 95], percentiles=[95, 50]))
    assert [one.text for one in texts(body(project))][:5] == ["11 samples", "p50", "50", "p95", "92.5"]
    ticks = [x + 0.5 for x, _, _, _ in rects(body(project), height="6")]
    median = float(body(project).findall(SVG + "path")[2].get("d")[1:].split()[0])
    assert median == pytest.approx((ticks[0] + ticks[-1]) / 2, abs=0.11)
    assert "p50 50, p95 92.5" in project.svg().findtext(SVG + "desc")


def test_a_percentile_may_have_decimals(project):
    draw(project, histogram(list(range(1001)), percentiles=[50.0, 99.9]))
    assert "p50 500, p99.9 999" in project.svg().findtext(SVG + "desc")
    project.ok("verify", "cards/c.svg", "--receipts", ".")


@pytest.mark.parametrize("percentile", [100.5, float("nan"), "{{ r[0] }}"])
def test_a_percentile_is_a_number_up_to_100(project, percentile):
    assert "'percentiles'" in str(refusal(project, histogram([1, 2, 3], percentiles=[percentile])))


def test_the_evidence_holds_the_counts_and_no_sample(project):
    draw(project, histogram([11.2345, 17.6789, 23.4567, 38.7654, 39.1122]))
    assert not [
        digits for digits in ("2345", "6789", "4567", "7654") if f".{digits}" in project.read("cards/c.evidence.json")
    ]
    assert "drawn again" in project.ok("verify", "cards/c.narrow.dark.svg", "--receipts", ".").stdout


def test_lists_share_their_bins_and_their_unit(project):
    values = draw(project, histogram(["1.5 s", "2 s"], ["300 ms"])).values()
    assert values["block1.item1.x"] == values["block1.item2.x"]
    assert values["block1.item1.p50"] == "1750 ms"


def test_one_sample_among_thousands_is_seen(project):
    assert min(height for _, _, height in bars(draw(project, histogram([1] * 5000 + [9])))) >= 1


def test_gaps_are_counted_on_the_card(project):
    draw(project, histogram([1, None, 2], []), settings='lang = "ko"\n' + SETTINGS)
    assert {"표본 2개", "GAP 1개는 그리지 않음", "표본 0개", "GAP"} <= {one.text for one in texts(body(project))}


def test_bins_on_a_log_axis_are_equally_wide_and_zero_is_refused(project):
    widths = [width for _, width, _ in bars(draw(project, histogram([1, 15, 200, 3000], x_scale="log", scale="log")))]
    assert max(widths) - min(widths) < 1
    assert refusal(project, histogram([0, 1], x_scale="log"))[1]["fix"] == 'use x_scale = "linear"'


@given(
    st.lists(st.floats(1e-140, 1e140) | st.integers(1, 50).map(float), min_size=1), st.integers(2, 100), st.booleans()
)
def test_every_sample_is_in_one_bin(samples, most, is_negated):
    signed = [-sample for sample in samples[1:]] + samples[:1] if is_negated else samples
    for numbers, find in ((signed, bins.linear_edges), (samples, bins.logarithmic_edges)):
        edges = find(numbers, most)
        assert len(edges) - 1 <= most
        assert all(float(low) < float(high) for low, high in pairwise(edges))
        assert sum(bins.counts(sorted(numbers), edges)) == len(numbers)
