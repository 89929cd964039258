import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import quote

import pytest


class Preview:
    """`evicard preview` as a process of its own."""

    def __init__(self, project):
        command = [sys.executable, "-m", "evicard", "preview", "--port", "0"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        self.process = subprocess.Popen(command, cwd=project.path, text=True, **pipes)
        self.url, port = re.search(r"(http://127\.0\.0\.1:(\d+)/)", self.process.stdout.readline()).groups()
        self.port = int(port)

    def get(self, name="", method="GET", **headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request(method, "/" + quote(name), headers=headers)
            response = connection.getresponse()
            response.body = response.read()
        response.text = response.body.decode(errors="replace")
        return response


@pytest.fixture
def serve():
    started = []

    def start(project):
        started.append(Preview(project))
        return started[-1]

    yield start
    for preview in started:
        preview.process.terminate()
        assert preview.process.communicate()[1] == ""
