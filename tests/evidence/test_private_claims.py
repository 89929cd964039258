import pytest

from evicard.definitions.settings import Privacy
from evicard.evidence.privacy import ClaimScanner
from evicard.evidence.statement import Claim
from evicard.values.model import Source

UUID = "3f2b8c1e-7a4d-4e9b-b1c6-0d5e8f7a9c21"


def claim(text, expression, *pointers, id="block1.item1.value", **more):
    return Claim(id, text, expression, tuple(Source("receipts/r.json", pointer) for pointer in pointers), **more)


def scan(*claims, also="", **settings):
    return ClaimScanner(Privacy(**settings)).claims(claims, also)


@pytest.mark.parametrize(
    "shown",
    [
        claim("17410", "{{ r.pid }}", "/pid"),
        claim("17,410", "{{ thousands(r.ppid) }}", "/ppid"),
        claim("17410", "{{ w.processId }}", "/workers/0/processId"),
        claim("17410, 17411", "{{ join(r.pids, ', ') }}", "/pids"),
        claim("17410", "{{ _helper }}", "/process/id"),
        claim("[removed] 17410", "{{ redact(r.pid) }} {{ _helper }}", "/pid"),
        claim("[removed] 17410", "{{ redact(r.pid) }} {{ r.pid }}", "/pid"),
        claim("17410", "{{ count(r.none) + r.pid }}", "/none", "/pid"),
        claim("17410", "{{ match(log, '(.+)') }}", "#L1", label="PID"),
        claim(UUID, "{{ r.session_id }}", "/session_id"),
        claim(UUID, "{{ r.session }}", "/session"),
        claim("correct-horse", "{{ r.db.password }}", "/db/password"),
        claim("correct-horse", "{{ r.비밀번호 }}", "/비밀번호"),
        claim("correct-horse", "{{ r['API 키'] }}", "/API 키"),
        claim("correct-horse", "{{ r.api_keys[0] }}", "/api_keys/0"),
        claim(UUID, "{{ r.토큰 }}", "/토큰"),
        claim(UUID, "{{ r.headers.Cookie }}", "/headers/Cookie"),
        claim("/home/mina/pilot", "{{ r.workdir }}", "/workdir"),
    ],
    ids=lambda shown: shown.expression,
)
def test_a_claim_that_shows_a_private_value_is_one_finding(shown):
    [(culprit, finding)] = scan(claim("43", "{{ r.passed }}", "/passed"), shown)
    assert culprit is shown
    assert shown.text not in repr(finding)
    assert finding.related[-1].pointer == shown.sources[-1].pointer


@pytest.mark.parametrize(
    "shown",
    [
        claim("17410", "{{ r.rapid }}", "/rapid"),
        claim("[removed]", "{{ redact(r.pid) }}", "/pid"),
        claim("[removed], exit 0", "{{ r.pid | redact }}, exit {{ r.exit }}", "/pid", "/exit"),
        claim("PASS", "{{ r.pid > 0 }}", "/pid", verdict="pass"),
        claim("p95 true", "p95 {{ r.pid > 0 }}", "/pid"),
        claim("12", "{{ count(unique(map(runs, it.pid))) }}", "/0/pid", "/1/pid"),
        claim("12", "{{ r.sessions }}", "/sessions"),
        claim(UUID, "{{ r.run_id }}", "/run_id"),
        claim("4096", "{{ r.max_token }}", "/max_token"),
        claim("4096", "{{ r.토큰 }}", "/토큰"),
        claim("passed", "{{ r.scans.secret }}", "/scans/secret"),
    ],
    ids=lambda shown: shown.expression,
)
def test_what_is_only_derived_or_only_similar_is_public(shown):
    assert scan(shown) == []


def test_a_named_count_stays_a_count_where_it_is_cited():
    cited = claim("12", "{{ workers }}", "/pids")
    assert scan(claim("12", "{{ count(r.pids) }}", "/pids", id="values.workers"), cited) == []
    assert len(scan(claim("12", "{{ r.pids[0] }}", "/pids", id="values.workers"), cited)) == 2


@pytest.mark.parametrize("pattern", ["17410", "^17410$", "pid", "^/worker/pid$"])
def test_a_key_is_allowed_by_its_value_or_its_pointer(pattern):
    shown = claim("17410", "{{ r.worker.pid }}", "/worker/pid")
    assert scan(shown, allow=(pattern,)) == []
    assert len(scan(shown, allow=("other",))) == 1


def test_other_published_text_is_scanned_without_a_claim():
    assert [culprit for culprit, _ in scan(also="receipts/acme.json", deny=("acme",))] == [None]
    assert scan(also="receipts/acme.json") == []


def test_every_card_of_a_batch_is_refused_not_only_the_first():
    scanner = ClaimScanner(Privacy())
    cards = [[claim("/home/mina", "{{ r.cwd }}", "/cwd")], [claim("17410", "{{ r.pid }}", "/pid")]] * 2
    assert [len(scanner.claims(claims)) for claims in cards] == [1, 1, 1, 1]


def test_an_allowed_value_is_not_refused_for_the_digits_of_its_neighbour():
    shown = claim("0.51.1 · 17410", "{{ r.version }} · {{ r.pid }}", "/version", "/pid")
    assert scan(shown, allow=("17410",)) == []
    assert len(scan(shown, allow=("0.51.1",))) == 1


@pytest.mark.parametrize(
    ("text", "expression", "private"),
    [
        ("[removed] 300", "{{ redact(r.pid) }} {{ round(r.rapid) }}", False),
        ("12", "{{ (count(r.pid)) }}", False),
        ("17410", "{{ r['pid'] if '}}' else count(r.pid) }}", True),
        ("17410", "{{ r.pid or r.other | count }}", True),
    ],
)
def test_an_expression_is_judged_by_its_structure_and_not_its_spelling(text, expression, private):
    assert bool(scan(claim(text, expression, "/pid"))) == private


@pytest.mark.parametrize("after", ["", "/a", "/a.py"])
@pytest.mark.parametrize("key", ["~1home~1mina", "api_key=" + "zq81xT4w9Lm2Vb7Kc3"])
def test_a_pointer_ends_before_a_private_key_whatever_follows_it(key, after):
    cited = claim("12", "{{ count(r.files) }}", f"/files/{key}{after}", "/files/home/passed")
    ClaimScanner(Privacy()).conceal_keys([cited])
    assert [source.pointer for source in cited.sources] == ["/files", "/files/home/passed"]
