"""Secrets go, in every spelling and in pieces. Results and look-alikes stay."""

import base64
import gzip
import io
import json
import zipfile

import pytest
import regex

from evicard.definitions.settings import Privacy
from evicard.privacy import Scanner
from evicard.privacy.machine import home_pattern
from evicard.privacy.redaction import Outcome, redact_file, redact_words, texts_in
from evicard.privacy.scrubbing import Scrubber
from evicard.privacy.secrets import secrets_in_arguments, secrets_in_environment
from evicard.receipts import formats

TOKEN = "madeup-q7Lm2Xc9Vb4Nz8Ks1Dw6Ht3J"
GITHUB = "ghp_" + "a1B2c3" * 6
HOMES = [regex.compile(home_pattern(home), regex.IGNORECASE) for home in ("/root", "/home/mina", r"C:\Users\mina")]


def redacted(environment, content, name="out.txt", **privacy):
    content = content.encode() if isinstance(content, str) else content
    scrubber = Scrubber(Scanner(Privacy(**privacy)), secrets_in_environment(environment), HOMES)
    for text in texts_in(content):
        scrubber.learn(text)
    return redact_file(scrubber, name, content)


def scrubbed(environment, text, name="out.txt", **privacy):
    """The text, with `@@` for each removal."""
    result = redacted(environment, text, name, **privacy)
    assert result.outcome is Outcome.INTACT
    return result.content.decode().replace("[removed]", "@@")


@pytest.mark.parametrize(
    ("environment", "text", "expected"),
    [
        ({"API_KEY": 'a/b"cdef'}, 'a/b"cdef a%2Fb%22cdef a\\/b\\"cdef a/b&quot;cdef a/b""cdef', "@@ @@ @@ @@ @@"),
        ({"DB_PASSWORD": "비밀&암호1234"}, r"\ube44\ubc00\u0026\uc554\ud6381234", "@@"),
        ({"API_TOKEN": TOKEN}, f"{TOKEN[:9]}\x1b[7m{TOKEN[9:]}", "@@"),
        ({"DATABASE_URL": "postgres://app:hunter22@db/x"}, "login hunter22", "login @@"),
        ({"CONNECTION": "Server=db;Pwd=MadeUpPw9w;"}, "tried MadeUpPw9w", "tried @@"),
        ({"A_TOKEN": "abcdefg1", "B_TOKEN": "abcdefg1ij"}, "abcdefg1ij", "@@"),
        ({"SSH_KEY": "first-line-of-the-key\nsecond-line-of-the-key"}, "  second-line-of-the-key", "  @@"),
        ({"DB_PASS": "swordfish"}, "login swordfish, swordfishes", "login @@, swordfishes"),
        ({"DB_PASSWORD": "839201"}, "pin 839201, loss 0.839201", "pin @@, loss 0.839201"),
        ({"DB_PW": "test"}, "1 test DB_PW=test db://u:test@h", "1 test DB_PW=@@ db://u:@@@h"),
        ({"DATABASE_URL": "postgres://u:p%40ss%2FWd77x@h/db"}, "p@ss/Wd77x", "@@"),
        ({"AUTHORIZATION": "Bearer otter77", "API_KEYS": "aaBB11cc,wombats"}, "otter77 wombats", "@@ @@"),
        ({"GCP_CREDENTIALS": '{"type": "service", "client_secret": "zebra-lamp"}'}, "service zebra-lamp", "service @@"),
        (
            {"SIGNING_KEY": "swordfish", "APP_KEY": "hunter22", "AWS_CREDS": "9f86d081a"},
            "swordfish hunter22 9F86D081A",
            "@@ @@ @@",
        ),
        ({}, '{"db_pass": "horsebattery"}', '{"db_pass": "@@"}'),
        ({}, f"sent {GITHUB} as '{GITHUB[:12]}...'", "sent @@ as '@@...'"),
        ({}, "{'password': 'correct horse'} correct horse", "{'password': '@@'} @@"),
        ({}, '<property name="db_password" value="swordfish"/>', '<property name="db_password" value="@@"/>'),
        ({}, f"-----BEGIN PRIVATE KEY-----\n{'MIIE' * 16}\n3 passed in 2s", "-----BEGIN @@\n3 passed in 2s"),
        ({}, "/root/a -I/root \x1b[1m/root", "@@/a -I@@ \x1b[1m@@"),
        ({}, r"C:\Users\mina\a C:\\Users\\mina C:/Users/mina", r"@@\a @@ @@"),
        ({}, r"c:\users\MINA\a /c/Users/Mina /HOME/Mina/b c%3A/users/mina", r"@@\a @@ @@/b @@"),
    ],
)
def test_what_is_private_goes(environment, text, expected):
    assert scrubbed(environment, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("'madeup-q7Lm2...z8Ks1Dw6Ht3J'", "'@@...@@'"),
        ("assert 'mad...", "assert '@@..."),
        ("'made[20 chars]Ht3J' != 'x'", "'@@[20 chars]@@' != 'x'"),
        ("key madeup-q7***Ht3J", "key @@***@@"),
        ("E     - Ks1Dw6Ht3Jd", "E     - @@d"),
        ("got q7Lm2Xc9Vb4N only", "got @@ only"),
        ("a madeup test... ok, made...", "a madeup test... ok, made..."),
    ],
)
def test_a_shortened_secret_goes(text, expected):
    assert scrubbed({"API_TOKEN": TOKEN}, text) == expected
    assert scrubbed({"API_TOKEN": "other-Z9y8X7w6V5u4"}, text) == text


@pytest.mark.parametrize("user", ["a:", "ab:", "abc:"])
def test_a_secret_in_base64_goes(user):
    left = scrubbed({"API_TOKEN": TOKEN}, base64.b64encode(f"{user}{TOKEN}".encode()).decode())
    assert "@@" in left
    assert len(left) <= 14


@pytest.mark.parametrize(
    ("environment", "text"),
    [
        ({"PASS_THRESHOLD": "0.95", "MIN_PASS": "0.95", "PASS_MARK": "85.5%"}, "score: 0.95 85.5% MIN_PASS=0.95"),
        ({"TOKEN_BUDGET": "128000", "KEY_SIZE": "2048", "DB_PASSWORD": "123456"}, "128000 2048 123456"),
        ({"DB_PASSWORD": "test"}, "test accuracy 0.9\nRan 1 test in 0.001s\n\nOK\n"),
        ({"DB_PASSWORD": "passed", "A_SECRET": "error"}, "3 passed, 1 error in 0.1s"),
        ({"DB_PASSWORD": "accuracy"}, "accuracy: 0.95"),
        ({"DB_PASSWORD": "tests"}, "Ran 2 tests in 0.001s\n\nOK\n"),
        ({"DB_PASSWORD": "result"}, "running 1 test\ntest a ... ok\n\ntest result: ok. 1 passed; 0 failed; 0 ignored;"
         " 0 measured; 0 filtered out; finished in 0.00s\n"),
        ({"API_TOKEN": "test_token"}, "test_token_refresh PASSED"),
        ({"API_TOKEN": "integration-test-0123456789"}, "integration-test took 0.0123456789"),
        ({"KEY_METRIC": "f1_score", "AUTH_MODE": "oauth2"}, "best f1_score with oauth2"),
        ({"MAX_TOKENS": "128000", "USE_AUTH": "enabled", "PWD": "/srv/app"}, "128000 enabled /srv/app"),
        ({"KEYBOARD": "dvorak", "GIT_AUTHOR_NAME": "Mina Kim", "TOKEN_FILE": "t.txt"}, "dvorak Mina Kim t.txt"),
        ({}, '{"test_password": "xfailed", "secret": "passed", "key": "latency", "token": "hello!"}'),
        ({"METRIC_KEY": "eval_loss", "MODEL_KEY": "gpt-4o", "RUN_KEY": "2026-08-01"}, "eval_loss gpt-4o 2026-08-01"),
        ({}, 'secret: detected\nfirst_pass=gpt-4o-2024 {"has_secret": "negative", "pwd": "/srv/app1"}'),
        ({}, "/rootfs /srv/root /home/minaret"),
    ],
)  # fmt: skip
def test_results_stay(environment, text):
    assert scrubbed(environment, text) == text


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.yaml", f"note: {TOKEN} was sent\nms: 5\n", {"note": "REMOVED was sent", "ms": 5}),
        ("a.yaml", f"note: {TOKEN}\n", {"note": "REMOVED"}),
        ("a.toml", f'note = "{TOKEN}"\n', {"note": "[removed]"}),
        ("a.json", json.dumps({TOKEN: 1, GITHUB: 2}), {"[removed]": 1, "[removed]-2": 2}),
        ("a.json", '{"db_password": 83920174, "ms": 5}', {"db_password": None, "ms": 5}),
        ("a.csv", f"name,latency\n{TOKEN},5\n", [{"name": "[removed]", "latency": 5}]),
    ],
)
def test_a_file_still_parses_to_the_same_results(name, text, expected):
    environment = {"API_TOKEN": TOKEN, "DB_PASSWORD": "83920174", "OTHER_PASSWORD": "latency"}
    assert formats.parse(redacted(environment, text, name).content, formats.format_of(name)) == expected


@pytest.mark.parametrize("encoding", ["utf-16", "cp949", "utf-8-sig"])
def test_a_file_keeps_its_encoding_and_line_ends(encoding):
    result = redacted({"API_TOKEN": TOKEN}, f"결과 {TOKEN}\r\n".encode(encoding))
    assert result.content == "결과 [removed]\r\n".encode(encoding)


def zipped(content):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("log.txt", content)
    return buffer.getvalue()


@pytest.mark.parametrize("pack", [zipped, gzip.compress, lambda content: b"\x89PNG\0" + content])
def test_a_binary_file_is_emptied_only_if_it_holds_a_secret(pack):
    assert redacted({"API_TOKEN": TOKEN}, pack(TOKEN.encode() * 9)).content == b"[removed]\n"
    assert redacted({"API_TOKEN": TOKEN}, clean := pack(b"plain")).content == clean


def test_the_projects_patterns_are_followed():
    assert scrubbed({}, "on db.corp.example", deny=(r"\w+\.corp\.example",)) == "on @@"
    assert scrubbed({"API_TOKEN": TOKEN}, TOKEN, allow=("^madeup-",)) == TOKEN


@pytest.mark.parametrize(
    "command",
    [
        "mysql|-u|app|-p@@",
        "docker|exec|db|/usr/bin/mysqldump|-p@@",
        "curl|-u|alice:@@",
        "curl|-su|alice:@@",
        "curl|--user=alice:@@",
        "curl|-H|X-Api-Key: @@",
        "sh|-c|cd a && mysql --password @@; echo done",
        "sh|-c|sshpass -p '@@' ssh a",
        "docker|login|-p|@@",
        "redis-cli|-a|@@",
        "java|-Ddb.password=@@",
        "docker|run|--env=DB_PASS=@@",
        "tool|-password|@@",
        "tool|Server=db;Pwd=@@;",
        "psql|postgres://app:@@@db/x",
    ],
)
@pytest.mark.parametrize("password", ["MadeUpPw9a", "swordfish", "test"])
def test_a_password_among_the_arguments_goes(command, password):
    assert recorded(command.replace("@@", password, 1)) == command.replace("@@", "[removed]", 1)


@pytest.mark.parametrize(
    "command",
    [
        "pytest|-p|no:cacheprovider|-pxdist",
        "psql|-p|5432",
        "docker|run|-u|1000:1000|-p|80:80",
        "bench|--key|latency|--pass-rate|0.95|--min-pass|0.95|--max-tokens|128000",
        "python|-u|C:\\runs\\bench.py",
    ],
)
def test_other_arguments_stay(command):
    assert recorded(command) == command


def recorded(command):
    argv = command.split("|")
    scrubber = Scrubber(Scanner(Privacy()), secrets_in_arguments(argv), [])
    return "|".join(word.content.decode() for word in redact_words(scrubber, argv))


@pytest.mark.parametrize(
    "command",
    [
        "curl -b session=@@",
        "openssl rsa -passin pass:@@",
        "keytool -list -srcstorepass @@",
        "sqlplus scott/@@@db",
        "java -Durl=jdbc:oracle:thin:scott/@@@db",
        "aws configure set aws_secret_access_key @@",
        "npm config set //example.org/:_authToken @@",
        "mvn verify -Dsonar.login=@@",
        "wandb login @@",
        "codecov -t @@",
        "migrate app:@@@tcp(db:3306)/shop",
        "curl https://example.org/a?sv=1&sig=@@",
        "curl https://example.org/a?X-Amz-Signature=@@",
        "git clone https://@@@example.org/r.git",
        "npm publish --otp=@@",
        "smbclient -U mina%@@",
        "call --jwt @@",
    ],
)
def test_a_secret_goes_however_a_program_takes_it(command):
    assert without_secrets(command.replace("@@", "q7Lm2Xc9Vb4N", 1)) == command


@pytest.mark.parametrize(
    "command",
    [
        "openssl rsa -passin env:KEY_PASSWORD",
        "docker login registry2.example.org",
        "pytest -k login test_oauth2_login_v2",
        "git clone ssh://git@example.org/r.git",
        "npm install scope/tool@1.2.3",
        "docker run app:v2@sha256:9bbc183",
        "bench --no-jwt results.json",
        "run --hotpath main",
        "java -Durl=jdbc:h2:mem:test",
    ],
)
def test_what_only_stands_where_a_secret_might_stays(command):
    assert without_secrets(command) == command


def without_secrets(command):
    words = command.split()
    scrubber = Scrubber(Scanner(Privacy()), secrets_in_arguments(words), [])
    return " ".join(word.content.decode() for word in redact_words(scrubber, words)).replace("[removed]", "@@")
