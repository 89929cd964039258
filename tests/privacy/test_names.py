"""A name is secret wherever it is met, or nowhere: scrubbing and scanning share one vocabulary."""

import re

import pytest

from evicard.definitions.settings import Privacy
from evicard.evidence.privacy import ClaimScanner
from evicard.evidence.statement import Claim
from evicard.privacy.secrets import secrets_in_arguments, secrets_in_environment
from evicard.values.model import Source

VALUE = "q7Lm2Xc9Vb4Nz8Ks1Dw6Ht3J"
SCANNER = ClaimScanner(Privacy())

SECRET = """password db_passwd pgpassword passphrase db_pass mysql_pwd pwd db_pw db_password_prod secret
client_secret secrets
secret_key_base api_key apikey api_keys api_key_prod private_key service_key stripe_key token github_token token_2
auth_token api_tokens credentials authorization npm_auth cookie gh_pat sentry_dsn slack_webhook_url
비밀번호 토큰 api_키 인증키""".split()  # noqa: SIM905
PUBLIC = """tokens_per_second max_tokens max_new_tokens total_tokens token_count tokenizer token_file password_length
pass_rate pass_threshold passed bypass cache_key public_key keyboard monkey author path secretary
캐시_키 패키지""".split()  # noqa: SIM905


def spellings(name):
    camel = re.sub("_([a-z])", lambda found: found[1].upper(), name)
    return {name, name.upper(), name.replace("_", "-"), camel}


def refused_under_key(name, value):
    return bool(SCANNER.claims([Claim("title", value, f"{{{{ r['{name}'] }}}}", (Source("r.json", f"/{name}"),))]))


def values(secrets):
    return [secret.value for secret in secrets]


def judgements(name):
    return {
        "variable": VALUE in values(secrets_in_environment({f"{name}_2": VALUE})),
        "flag": VALUE in values(secrets_in_arguments(["run", f"--{name}", VALUE])),
        "argument": VALUE in values(secrets_in_arguments(["env", f"{name}={VALUE}"])),
        "key": refused_under_key(name, VALUE),
        "JSON text": VALUE not in SCANNER.masked(f'{{"{name}": "{VALUE}"}}'),
        "shell text": VALUE not in SCANNER.masked(f"export {name}={VALUE}"),
        "flag in text": VALUE not in SCANNER.masked(f"run --{name} {VALUE}"),
    }


@pytest.mark.parametrize("name", SECRET + PUBLIC)
def test_a_name_is_secret_for_scrubbing_and_scanning_or_for_neither(name):
    for spelling in spellings(name):
        judged = judgements(spelling)
        assert judged == dict.fromkeys(judged, name in SECRET), spelling


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("prompt_tokens", "128000"),
        ("key", "latency"),
        ("s3_key", "runs/2026/09/model-v2"),
        ("run_key", "5a39b976ad0e5b2cc87ef35607da6497"),
        ("PASS", "TestHttp2ServerPushesTwice"),
        ("password_policy", "strict-2026"),
        ("auth", "oauth2-device-flow"),
    ],
)
def test_ordinary_data_under_an_ambiguous_name_is_public(name, value):
    assert not refused_under_key(name, value)
    assert SCANNER.kinds(f"{name}: {value}") == []
    assert list(secrets_in_arguments([f"--{name}", value])) == []
    assert refused_under_key(name, VALUE)
