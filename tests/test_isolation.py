"""No known file crashes our decoders, so a stand-in does as they would, in the real child processes."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import psutil
import pytest

from benchmarks.servers import has_ended, wait_for
from iconoid import limits
from iconoid.errors import NotFound, TooLarge, Unavailable, UnreadablePicture
from iconoid.isolation import Children, isolated


@pytest.fixture
def children():
    with closing(Children(2)) as children:
        yield children


def spin():
    while True:
        pass


def impatiently(work):
    limits.DECODING_SECONDS = 0.05
    isolated(work)()


def refuse():
    raise NotFound("no such thing")


def meet(folder):
    """Returns only once another process is here too."""
    (folder / str(os.getpid())).touch()
    wait_for(lambda: len(list(folder.iterdir())) == 2)
    return os.getpid()


@pytest.mark.parametrize(
    ("fault", "error", "cause"),
    [
        (os.abort, UnreadablePicture, "crashed its decoder"),
        (partial(signal.raise_signal, signal.SIGSEGV), UnreadablePicture, "crashed its decoder"),
        (partial(signal.raise_signal, signal.SIGKILL), TooLarge, "not enough memory"),
        (partial(impatiently, spin), TooLarge, "takes over 60 s"),
        (partial(impatiently, partial(time.sleep, 600)), TooLarge, "takes over 60 s"),
        (refuse, NotFound, "no such thing"),
        (partial(divmod, 1, 0), RuntimeError, "ZeroDivisionError"),
    ],
)
def test_a_fault_costs_its_own_call_alone(children, fault, error, cause):
    with pytest.raises(error, match=cause):
        children.call(fault)
    assert children.call(partial(pow, 2, 5)) == 32


def test_children_are_started_only_for_work_that_waits_and_end_with_their_owner(children, tmp_path):
    assert len({children.call(os.getpid) for _ in range(5)}) == 1
    with ThreadPoolExecutor(3) as threads:
        pids = set(threads.map(children.call, [partial(meet, tmp_path)] * 3))
    first, second = map(psutil.Process, pids)
    children.close()
    assert has_ended(first) and has_ended(second)
    with pytest.raises(Unavailable, match="stopping"):
        children.call(os.getpid)


def test_a_child_that_was_killed_at_rest_costs_nothing(children):
    os.kill(pid := children.call(os.getpid), signal.SIGKILL)
    assert children.call(os.getpid) != pid


def test_a_child_that_cannot_start_is_not_the_files_fault():
    with closing(Children(1, os.abort)) as children, pytest.raises(Unavailable, match="could not start"):
        children.call(os.getpid)
