"""Runs one command with no shell, showing and recording its output. Stopping it also stops its children."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import IO

from evicard.base.findings import UsageError
from evicard.receipts.capture import windows

OUTPUT_BYTES = 32 * 2**20
"""The most that is recorded of one stream. The middle of a longer one is left out, so the capture can be read."""
GRACE_SECONDS = 2.0
"""How long a command may clean up before it is killed, and how long its children may write after it has ended."""

_PIPE_BYTES = 2**20
"""The most that a pipe is expected to hold."""
_LONGEST_LINE = 4096


class StreamRecorder:
    """Reads a pipe to its end on a thread, copying it to `echo`, and keeps the start and the end of it."""

    def __init__(self, pipe: IO[bytes], echo: IO[bytes] | None) -> None:
        self.head, self.tail, self.size = bytearray(), bytearray(), 0
        self._pipe, self._echo = pipe, echo
        self._recording = True
        self._handling_chunk = threading.Lock()
        self._thread = threading.Thread(target=self._read_to_end, daemon=True)
        self._thread.start()

    @property
    def omitted(self) -> int:
        return self.size - len(self.head) - len(self.tail)

    def text(self) -> str:
        gap = b"\n[omitted]\n" if self.omitted else b""
        return (self.head + gap + self.tail).decode(errors="backslashreplace")

    def finish(self, deadline: float) -> None:
        """Stops recording when the pipe ends, or at `deadline`, since a daemon may hold the pipe open for ever."""
        largest_size = self.size + _PIPE_BYTES
        self._thread.join(max(0, deadline - time.monotonic()))
        # If the echo is slow, as into a pager, the command's last output is still in the pipe. Wait for that much.
        while self._handling_chunk.locked() and self.size < largest_size:
            self._thread.join(0.05)
        self._recording = False
        with self._handling_chunk:
            if self.omitted:
                self._cut_at_line_ends()

    def _cut_at_line_ends(self) -> None:
        """Drops the partial lines around the gap, so that no half of a character or of a secret is left."""
        last_newline = self.head.rfind(b"\n", -_LONGEST_LINE)
        head_end = last_newline + 1 if last_newline >= 0 else -_LONGEST_LINE
        del self.head[head_end:]
        first_newline = self.tail.find(b"\n", 0, _LONGEST_LINE)
        tail_start = first_newline + 1 if first_newline >= 0 else _LONGEST_LINE
        del self.tail[:tail_start]

    def _read_to_end(self) -> None:
        with self._pipe:
            while chunk := os.read(self._pipe.fileno(), _PIPE_BYTES):
                with self._handling_chunk:
                    if not self._recording:
                        return
                    self._keep(chunk)
                    self._show(chunk)

    def _keep(self, chunk: bytes) -> None:
        # The end gets three quarters, because a run prints its results last.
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
class CommandResult:
    """How a command ended, what it printed, and when it ran."""

    exit: int | None
    """None if a signal or the timeout ended it: a command that traps the signal may return 0."""
    signal: str | None
    timed_out: bool
    stdout: StreamRecorder
    stderr: StreamRecorder
    started_at: datetime
    finished_at: datetime
    seconds: float


def run(
    argv: Sequence[str],
    folder: Path,
    timeout: float | None,
    echo: Sequence[IO[bytes] | None],
    variables: Mapping[str, str],
) -> CommandResult:
    """Runs `argv` in `folder` with these further `variables`, copying its stdout and stderr to `echo`.

    If this process is told to stop, it ends the command and raises KeyboardInterrupt.
    """
    started_at, start = datetime.now(UTC), time.monotonic()
    with termination_as_interrupt():
        streams: list[StreamRecorder] = []
        process = _start(argv, folder, variables)
        try:
            # Inside the try, because the user may press Ctrl-C as soon as the first line is shown.
            pipes = (pipe for pipe in (process.stdout, process.stderr) if pipe)
            streams += (StreamRecorder(pipe, shown) for pipe, shown in zip(pipes, echo, strict=True))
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
    stdout, stderr = streams
    signal_name = _signal_name(process.returncode)
    exit = None if timed_out or signal_name else process.returncode
    return CommandResult(exit, signal_name, timed_out, stdout, stderr, started_at, finished_at, seconds)


def _signal_name(returncode: int) -> str | None:
    """The signal that ended a process, which `subprocess` reports as a negative code. None if it exited."""
    if returncode >= 0:
        return None
    try:
        return signal.Signals(-returncode).name
    except ValueError:
        return f"signal {-returncode}"


def _start(argv: Sequence[str], folder: Path, variables: Mapping[str, str]) -> subprocess.Popen[bytes]:
    on_windows = os.name == "nt"
    try:
        return subprocess.Popen(
            windows.command_line(argv, folder) if on_windows else argv,
            cwd=folder,
            env={**(windows.environment() if on_windows else os.environ), **variables},
            bufsize=0,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    except (OSError, ValueError) as error:
        shell = 'cmd /c "..."' if on_windows else "sh -c '...'"
        fix = f"give the program and each argument as words of their own; for pipes or &&, use: -- {shell}"
        reason = getattr(error, "strerror", None) or error
        raise UsageError("command", f"cannot start '{argv[0]}': {reason}", fix=fix) from None


def _ended_within(process: subprocess.Popen[bytes], seconds: float | None) -> bool:
    """Waits for the process, and says whether it ended. Each wait is short: on Windows Ctrl-C cannot break one."""
    deadline = time.monotonic() + (float("inf") if seconds is None else seconds)
    while process.poll() is None and (left := deadline - time.monotonic()) > 0:
        with suppress(subprocess.TimeoutExpired):
            process.wait(min(left, 0.5))
    return process.returncode is not None


def _end_group(process: subprocess.Popen[bytes], first: signal.Signals) -> None:
    """Ends the command and its children: politely with the signal `first`, and then by force."""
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
def termination_as_interrupt() -> Iterator[None]:
    """Makes SIGTERM and SIGHUP raise KeyboardInterrupt, unless the calling program handles them itself.

    The command has a session of its own, so it would otherwise outlive a closed terminal or a cancelled job.
    """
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
