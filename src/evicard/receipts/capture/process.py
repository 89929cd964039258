"""Running one command with no shell: output is shown and recorded, and a stop ends all that the command started."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from evicard.base.findings import UsageError

OUTPUT_BYTES = 32 * 2**20
"""Recorded of each stream. Past it the middle is left out, which keeps a capture under the limit of a receipt."""
GRACE_SECONDS = 2.0
"""What a command gets to clean up before it is killed, and its children to finish writing after it has ended."""

_PIPE_BYTES = 2**20


class Stream:
    """Reads a pipe to its end on a thread, keeping its start and its end."""

    def __init__(self, pipe: IO[bytes], echo: IO[bytes] | None) -> None:
        self.head, self.tail, self.size = bytearray(), bytearray(), 0
        self._pipe, self._echo = pipe, echo
        self._open = True
        self._busy = threading.Lock()
        self._thread = threading.Thread(target=self._pump, daemon=True)
        self._thread.start()

    @property
    def omitted(self) -> int:
        return self.size - len(self.head) - len(self.tail)

    def text(self) -> str:
        gap = b"\n[omitted]\n" if self.omitted else b""
        return (self.head + gap + self.tail).decode(errors="backslashreplace")

    def finish(self, deadline: float) -> None:
        """A daemon that the command left behind may hold the pipe for ever. A slow viewer, though, is waited for."""
        most = self.size + _PIPE_BYTES
        self._thread.join(max(0, deadline - time.monotonic()))
        while self._busy.locked() and self.size < most:
            self._thread.join(0.05)
        self._open = False
        with self._busy:
            if self.omitted:  # Cut at line ends, so that no half of a character or of a secret is left.
                del self.head[self.head.rfind(b"\n", -4096) + 1 or -4096 :]
                del self.tail[: self.tail.find(b"\n", 0, 4096) + 1 or 4096]

    def _pump(self) -> None:
        with self._pipe:
            while chunk := os.read(self._pipe.fileno(), _PIPE_BYTES):
                with self._busy:
                    if not self._open:
                        return
                    self._keep(chunk)
                    self._show(chunk)

    def _keep(self, chunk: bytes) -> None:
        room = max(0, OUTPUT_BYTES // 4 - len(self.head))
        self.size += len(chunk)
        self.head += chunk[:room]
        self.tail += chunk[room:]
        del self.tail[: max(0, len(self.head) + len(self.tail) - OUTPUT_BYTES)]

    def _show(self, chunk: bytes) -> None:
        try:
            if self._echo:
                self._echo.write(chunk)
                self._echo.flush()
        except (OSError, ValueError):  # As under `| head`: the recording goes on.
            self._echo = None


@dataclass(frozen=True)
class Outcome:
    exit: int | None
    """None if a signal or the timeout ended it: a command that traps the signal may return 0."""
    signal: str | None
    timed_out: bool
    stdout: Stream
    stderr: Stream
    started_at: datetime
    finished_at: datetime
    seconds: float


def run(argv: Sequence[str], folder: Path, timeout: float | None, echo: Sequence[IO[bytes] | None]) -> Outcome:
    """Raises KeyboardInterrupt, once the command is ended, if this process is told to stop."""
    started_at, start = datetime.now(UTC), time.monotonic()
    with stops_interrupt():
        streams: list[Stream] = []
        process = _start(argv, folder)
        try:
            # Inside the try, because the first line that is shown may already earn a Ctrl-C.
            pipes = (pipe for pipe in (process.stdout, process.stderr) if pipe)
            streams += (Stream(pipe, shown) for pipe, shown in zip(pipes, echo, strict=True))
            timed_out = not _ended_within(process, timeout)
            if timed_out:
                _end_group(process, signal.SIGTERM)
            finished_at, seconds = datetime.now(UTC), time.monotonic() - start
        except BaseException:
            _end_group(process, signal.SIGINT)
            raise
        finally:
            deadline = time.monotonic() + GRACE_SECONDS
            for stream in streams:
                stream.finish(deadline)
    code, (stdout, stderr) = process.returncode, streams
    name = next((each.name for each in signal.Signals if each == -code), f"signal {-code}") if code < 0 else None
    exit = None if timed_out or name else code
    return Outcome(exit, name, timed_out, stdout, stderr, started_at, finished_at, seconds)


def _start(argv: Sequence[str], folder: Path) -> subprocess.Popen[bytes]:
    # Windows finds only .exe files by itself, and npm is a .cmd.
    program = shutil.which(argv[0]) if os.name == "nt" else None
    try:
        return subprocess.Popen(
            [program or argv[0], *argv[1:]],
            cwd=folder,
            bufsize=0,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except (OSError, ValueError) as error:
        fix = "give the program and each argument as words of their own; for pipes or &&, use: -- sh -c '...'"
        reason = getattr(error, "strerror", None) or error
        raise UsageError("command", f"cannot start '{argv[0]}': {reason}", fix=fix) from None


def _ended_within(process: subprocess.Popen[bytes], seconds: float | None) -> bool:
    """In short waits, because on Windows a long one is deaf to Ctrl-C."""
    deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
    while process.poll() is None and (left := deadline - time.monotonic()) > 0:
        with suppress(subprocess.TimeoutExpired):
            process.wait(min(left, 0.5))
    return process.returncode is not None


def _end_group(process: subprocess.Popen[bytes], first: signal.Signals) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
        process.kill()
    else:
        try:
            with suppress(OSError):
                os.killpg(process.pid, first)
            _ended_within(process, GRACE_SECONDS)
        finally:
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@contextmanager
def stops_interrupt() -> Iterator[None]:
    """The command has a session of its own, so a closed terminal or a cancelled job reaches it only through here."""
    stops = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    on_main = threading.current_thread() is threading.main_thread()
    taken = [number for number in stops if on_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, signal.default_int_handler)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
