from random import Random

import pytest

from evicard.base import limits
from evicard.base.findings import UsageError
from evicard.definitions.settings import Privacy
from evicard.privacy import Scanner

UUID = "3f2b8c1e-7a4d-4e9b-b1c6-0d5e8f7a9c21"
RANDOM = "q7Lm2Xc9Vb4Nz8Ks1Dw6Ht3Jf5Gp0RyAeUiO"

# Tokens are put together here so that no scanner takes this file for a leak.
PRIVATE = {
    "a home path": [
        "/home/mina/pilot",
        "작업 폴더는/home/민아/일 이다",
        'File "/Users/mina/app.py", line 3',
        r"C:\Users\mina\work",
        r'{"cwd": "C:\\Users\\mina\\work"}',
        r"c:\users\mina",
        "C:/Users/mina/work",
        "c:/users/mina/work",
        "vscode://file/home/mina/a.py",
        r'"\/home\/mina\/x"',
        r'"done\n/home/mina"',
        "\x1b[32m/home/mina",
        "file:///home/mina/a.html",
        "cc -I/home/mina/include",
        "/mnt/c/Users/mina",
        r"\\wsl$\Ubuntu\home\mina",
        "![](/Users/mina/Desktop/a.png)",
        "<workdir>/home/mina</workdir>",
        "**/home/mina**",
        "/root/.cache/mina",
    ],
    "a credential": [
        "ghp" + f"_{RANDOM}",
        "github_pat" + f"_{RANDOM}_{RANDOM}",
        "AKIA" + "Q7LM2XC9VB4NZ8KS",
        "sk-ant" + f"-api03-{RANDOM}",
        "키는sk" + f"-{RANDOM}이다",
        "sk_live" + f"_{RANDOM}",
        "xoxb" + f"-1234567890-{RANDOM}",
        "hf" + f"_{RANDOM}",
        "AIza" + RANDOM[:35],
        "eyJ" + f"hbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.{RANDOM}",
        "-----BEGIN OPENSSH " + f"PRIVATE KEY-----\n{RANDOM}",
        f"postgres://app:{RANDOM}@db.internal/app",
        f"Authorization: Bearer {RANDOM}",
        f'"api_key": "{RANDOM}"',
        f"AWS_SECRET_ACCESS_KEY={RANDOM}",
        "password=hunter2!",
        "비밀번호는 hunter2!",
        f"API 키: {RANDOM}",
        f"토큰: `{RANDOM}`",
        f"?serviceKey={RANDOM}",
        f"**token**: {RANDOM}",
        "| password | hunter2! |",
        "<password>hunter2!</password>",
        "psql --password hunter2!",
        f"deploy --auth-token {RANDOM}",
        f"deploy --api-key {RANDOM}",
        f"https://{RANDOM}@git.example/x",
        "https://discord.com/api/" + f"webhooks/12345/{RANDOM}",
    ],
    "a session id": [f'"session_id": "{UUID}"', f"Session {UUID.upper()}", f"세션은 `{UUID}`"],
    "a process id": [
        '"pid": 17410',
        r"{\"ppid\":17410}",
        "PID는 17410이었다",
        "| pid | 17410 |",
        '"parentPid": 17410',
        "worker_pid=17410",
        "process id: 17410",
    ],
}
PUBLIC = [
    "sha256: 5a39b976ad0e5b2cc87ef35607da6497dd88000a611b1e0c6b26c22b7dc0c70c",
    "commit 71ad5963c0f1e2d4b5a69788796a5b4c3d2e1f00",
    '"cache_key": "5a39b976ad0e5b2cc87ef35607da6497"',
    f"https://github.com/user-attachments/assets/{UUID}",
    f"run {UUID}",
    "https://example.org/home/about and src/pages/home/index.tsx and GET /api/Users/12",
    r"/home/<name>/x, /home/$USER, C:\Users\%USERNAME%, /Users/Shared/x, ~/work, /home/[removed]",
    "rapid 300, lipid: 40, PID 1 in a container, https://shop.example/?pid=1234",
    "risk-assessment-for-the-whole-project, sk-learn",
    'token = os.environ["TOKEN"], password: ${DB_PASSWORD}, api_key="your-api-key-goes-here-1"',
    "max_token: 4096, password = get_password2()",
    "postgres://user:password@localhost:5432/db and http://localhost:8000/@me",
    '"pid": "[removed]"',
    "PID 10개, 토큰: 4096, 캐시 키: 5a39b976ad0e5b2cc87ef35607da6497, 비밀번호는 argon2id로 저장한다",
    "토큰은 text-embedding-3-small 기준이다",
    "| password | sha256 |, --max-token 4096, the password hash2go",
    "postgres://postgres:postgres@localhost, http://localhost:3000?to=a@b.example, AKIAIOSFODNN7EXAMPLE",
]


def scan(text, **settings):
    return Scanner(Privacy(**settings)).text(text, "post.md")


@pytest.mark.parametrize(("kind", "text"), [(kind, text) for kind, texts in PRIVATE.items() for text in texts])
def test_a_private_value_is_found_at_its_line_and_never_repeated(kind, text):
    [finding] = scan(f"제목\n\n{text}\n")
    assert (finding.rule, finding.path, finding.line) == ("private", "post.md", 3)
    assert kind in finding.message
    told = repr(finding) + Scanner(Privacy()).masked(text)
    assert not [secret for secret in ("mina", "민아", RANDOM[:20], UUID, "17410", "hunter2") if secret in told]


@pytest.mark.parametrize("text", PUBLIC)
def test_ordinary_text_is_not_private(text):
    assert scan(text) == []


def test_allow_exempts_only_what_it_matches():
    findings = scan("/home/runner/work\n/home/mina/work\npid 17410\npid 17411", allow=("^/home/runner/", "^17410$"))
    assert [finding.line for finding in findings] == [2, 4]


def test_a_denied_text_is_cited_by_the_number_of_its_pattern():
    [finding] = scan("공개\n사내 서버 비밀-호스트", deny=("other", "비밀-호스트"))
    assert finding.line == 2
    assert "pattern 2" in finding.message
    assert "비밀" not in repr(finding)
    assert Scanner(Privacy(deny=("비밀",))).masked("가 비밀 나 비밀") == "가 [removed] 나 [removed]"


def test_repeats_are_capped_without_hiding_another_kind():
    findings = scan('{"pid": 17410}\n' * 5000 + "/home/mina")
    assert len(findings) == 12
    assert "not listed" in findings[-2].message
    assert findings[-1].line == 5001


@pytest.mark.parametrize("setting", ["deny", "allow"])
def test_a_wrong_pattern_is_refused_in_the_name_of_the_settings(setting):
    with pytest.raises(UsageError, match=rf"evicard\.toml: pattern 2 of \[privacy\] {setting}"):
        Scanner(Privacy(**{setting: ("fine", "(open")}))


def test_a_runaway_pattern_is_stopped(monkeypatch):
    monkeypatch.setattr(limits, "REGEX_SECONDS", 0.05)
    assert scan("b", deny=("(a|aa)+$",)) == []
    with pytest.raises(UsageError, match="did not finish"):
        scan("a" * 80 + "b", deny=("(a|aa)+$",))


def test_the_quick_test_passes_over_nothing_that_the_full_scan_finds_in_one_line():
    rng, scanner = Random(19), Scanner(Privacy())
    samples = [*PUBLIC, *(text for texts in PRIVATE.values() for text in texts)]
    neighbours = ["", "a", "7", ".py", "(", "example", "@localhost", "개"]
    for sample in samples * 20:
        text = sample[rng.choice([0, 0, 1, 5]) : rng.choice([None, None, -1, -9])] + rng.choice(neighbours)
        found = {finding.message.removeprefix("the line holds ") for finding in scanner.text(text, "post.md")}
        assert set(scanner.kinds(text)) == found
        assert scanner.any_private([rng.choice(neighbours), text, rng.choice(neighbours)]) == bool(found)
