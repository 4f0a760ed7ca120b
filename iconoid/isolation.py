"""Work on users' files, in child processes: a decoder that crashes or hangs costs that file and nothing else."""

import atexit
import functools
import gc
import os
import pickle
import signal
import socket
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from iconoid import limits
from iconoid.errors import IconoidError, TooLarge, Unavailable, UnreadablePicture

P = ParamSpec("P")
T = TypeVar("T")

_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGFPE, signal.SIGILL, signal.SIGTRAP)
_PATIENCE = 10  # times the limit on processor time, for a decoder that is stuck without using any
# One heap, or glibc would give each thread its own, and each would stay as large as it has ever been.
_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}

_in_child = False


class _Died(Exception):
    """Its argument is the exit status."""


class _Child:
    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with ours, theirs:
            # Not multiprocessing, which would import the parent's main module, and lets no worker have children.
            self.process = subprocess.Popen(
                [sys.executable, "-P", "-c", f"import {__name__}; {__name__}._serve()"],
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                env=os.environ | _ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(sys.path)},
                process_group=0,  # out of Ctrl-C's reach, since the parent decides
            )
            self._stream = ours.makefile("rwb")
        self.began = False

    def exchange(self, work: Callable[[], Any]) -> Any:
        """What the work returned, or the exception that it raised."""
        try:
            pickle.dump(work, self._stream, pickle.HIGHEST_PROTOCOL)
            self._stream.flush()
            return pickle.load(self._stream)
        except (OSError, EOFError, pickle.UnpicklingError):
            raise _Died(self.process.wait()) from None

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()
        with suppress(OSError):
            self._stream.close()


class Children:
    """Up to `most` processes that each do one thing at a time. Safe to share between threads.

    One more is started whenever work has to wait, and it runs `begin` first. The work goes to whichever is free first.
    """

    def __init__(self, most: int, begin: Callable[[], object] = int) -> None:
        self._most, self._begin = most, begin
        self.forget()

    def forget(self) -> None:
        """For a fork, which must not talk to its parent's children."""
        self._all: set[_Child] = set()
        self._idle: list[_Child] = []  # the last has the warmest caches
        self._waiting = self._starting = 0
        self._change = threading.Condition()

    def start(self) -> None:
        """One more, ahead of need."""
        with self._change:
            self._all.add(child := _Child())
            self._starting += 1
        threading.Thread(target=self._prepare, args=(child,), daemon=True).start()

    def call(self, work: Callable[[], T]) -> T:
        """`work` and its result are pickled. A death that the file may not have caused earns it a second try."""
        for _ in range(2):
            try:
                outcome: T = self._exchange(work)
            except _Died as death:
                status = death.args[0]
                if -status in (signal.SIGPROF, signal.SIGALRM):
                    raise TooLarge(f"the picture takes over {limits.DECODING_SECONDS} s to decode") from None
                if -status in _CRASHES:
                    raise UnreadablePicture("the picture is damaged: it crashed its decoder") from None
                continue
            if isinstance(outcome, Exception):
                raise outcome
            return outcome
        if self._most and status == -signal.SIGKILL:  # as the kernel does
            raise TooLarge("there is not enough memory to decode the picture")
        raise Unavailable(f"the process that reads pictures ended with the status {status}")

    def close(self) -> None:
        with self._change:
            self._most = 0
            for child in self._all:
                child.process.kill()
                child.process.wait()
            while self._idle:
                self._drop(self._idle.pop())
            self._change.notify_all()

    def _exchange(self, work: Callable[[], Any]) -> Any:
        child = self._take()
        try:
            outcome = child.exchange(work)
        except BaseException:
            self._drop(child)
            raise
        self._free(child)
        return outcome

    def _take(self) -> _Child:
        with self._change:
            self._waiting += 1
            try:
                while self._most:
                    if self._idle:
                        if (status := (child := self._idle.pop()).process.poll()) is None:
                            return child
                        self._drop(child)
                        if not child.began:
                            raise Unavailable(f"the process that reads pictures could not start (status {status})")
                    elif self._starting < self._waiting and len(self._all) < self._most:
                        self.start()
                    else:
                        self._change.wait()
                raise Unavailable("Iconoid is stopping")
            finally:
                self._waiting -= 1

    def _prepare(self, child: _Child) -> None:
        with suppress(_Died):
            child.exchange(self._begin)  # what fails here fails again in the work that needs it
            child.exchange(gc.freeze)
            child.began = True
        with self._change:
            self._starting -= 1
            self._free(child)

    def _free(self, child: _Child) -> None:
        with self._change:
            self._idle.append(child)
            self._change.notify()

    def _drop(self, child: _Child) -> None:
        child.stop()
        with self._change:
            self._all.discard(child)
            self._change.notify()


decoders = Children((os.cpu_count() or 1) + 1)
atexit.register(decoders.close)
os.register_at_fork(after_in_child=decoders.forget)


def isolated(function: Callable[P, T]) -> Callable[P, T]:
    """Runs it in a child process, unless this is one, and for a limited time."""

    @functools.wraps(function)
    def run(*arguments: P.args, **named: P.kwargs) -> T:
        if not _in_child:
            return decoders.call(functools.partial(run, *arguments, **named))
        # Nothing handles these timers' signals, so they end the process even in the midst of a library's code.
        signal.setitimer(signal.ITIMER_PROF, limits.DECODING_SECONDS)
        signal.setitimer(signal.ITIMER_REAL, limits.DECODING_SECONDS * _PATIENCE)
        try:
            return function(*arguments, **named)
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
            signal.setitimer(signal.ITIMER_REAL, 0)

    return run


@contextmanager
def untimed() -> Iterator[None]:
    """For an isolated function's wait in a queue, which is no fault of its file."""
    left, _ = signal.setitimer(signal.ITIMER_REAL, 0)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, left)


def _serve() -> None:
    """A child's life, which ends when its parent hangs up."""
    global _in_child
    _in_child = True
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # systemd sends it to all, while the parent still has work in flight
    with suppress(OSError):
        Path("/proc/self/oom_score_adj").write_text("1000")  # when memory runs out, Linux takes this one first
    stream = socket.socket(fileno=0).makefile("rwb")
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        while True:
            stream.write(pickle.dumps(_outcome(pickle.load(stream)), pickle.HIGHEST_PROTOCOL))
            stream.flush()
    os._exit(0)


def _outcome(work: Callable[[], object]) -> object:
    try:
        return work()
    except IconoidError as error:
        return error
    except Exception:  # not every exception survives pickling, and no traceback does
        return RuntimeError(f"in a child process:\n{traceback.format_exc()}")
