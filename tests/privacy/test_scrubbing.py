"""Secrets go, in every spelling; figures and look-alikes stay."""

import pytest

from evicard.privacy.scrubbing import Scrubber, secrets_in_environment


@pytest.mark.parametrize(
    ("environment", "text", "expected"),
    [
        ({"API_KEY": 'a/b"cdef'}, 'a/b"cdef a%2Fb%22cdef a/b\\"cdef', "[removed] [removed] [removed]"),
        ({"DATABASE_URL": "postgres://app:hunter22@db/x"}, "login hunter22", "login [removed]"),
        ({"DB_PASSWORD": "test"}, "test pytest tests", "[removed] pytest tests"),
        ({"A_TOKEN": "abcdefgh", "B_TOKEN": "abcdefghij"}, "abcdefghij", "[removed]"),
        ({"SSH_KEY": "first-line-of-the-key\nsecond-line-of-the-key"}, "  second-line-of-the-key", "  [removed]"),
        ({"MAX_TOKENS": "128000", "USE_AUTH": "enabled", "PWD": "/srv/app"}, "128000 enabled /srv/app", None),
        (
            {"KEYBOARD": "dvorak", "GIT_AUTHOR_NAME": "Mina Kim", "TOKEN_FILE": "token.txt"},
            "dvorak Mina Kim token.txt",
            None,
        ),
        ({}, "/root/a -I/root \x1b[1m/root", "[removed]/a -I[removed] \x1b[1m[removed]"),
        ({}, "/rootfs /srv/root", None),
        ({}, r"C:\Users\mina\a C:\\Users\\mina C:/Users/mina", r"[removed]\a [removed] [removed]"),
    ],
)
def test_scrubbing(environment, text, expected):
    scrub = Scrubber(secrets_in_environment(environment), {"/root", r"C:\Users\mina", "/"})
    assert scrub(text) == (expected or text)
    assert scrub.removals == (expected or "").count("[removed]")
