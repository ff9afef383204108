"""Calling one function many times in other processes, as a map, a race or one call at a time.

The function is packed once, and each worker unpacks it once, so what it prepares is reused. A
forked worker has it already, with all that it has prepared. An executor cannot stop a call that has
begun, so a long call asks `stop_if_dismissed` now and then.
"""

import pickle
import secrets
import tempfile
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Collection, Generator, Iterable
from concurrent import futures
from concurrent.futures import Future
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import cloudpickle

from cspkit.errors import LimitReached, ModelError
from cspkit.solving.parallel import executors
from cspkit.solving.users_code import pack

Item = TypeVar("Item")
Value = TypeVar("Value")

TICK = 0.05  # seconds between the caller's looks at its clock
ASKING = 0.25  # seconds between two questions to an executor about whether the work goes on
AHEAD = 4  # items a worker that may be under way or waiting for their turn in a map
CANCELLED = "the executor cancelled the work (was it shut down, or has its scheduler stopped?)"
DIED = "a worker died (was memory short?)"


class Parcel(NamedTuple):
    """A packed function. On one machine it is a file, whose removal dismisses the workers."""

    token: str
    content: bytes | Path


class Dismissed(Exception):
    """Raised in a worker whose answer is no longer wanted."""


class Workers:
    """Workers for one function. They start at the first `submit`, and stop with the block."""

    def __init__(self, function: Callable[..., Any], workers: int, executor: Any = None) -> None:
        self.function, self.size = function, executors.capacity(executor, workers)
        self.executor = executor.get_executor() if hasattr(executor, "get_executor") else executor
        self._parcel: Parcel | None = None
        self._running: set[Future[Any]] = set()
        self._serial, self._cleanup = count(), ExitStack()
        self._watched = executors.is_local(executor)  # a user's pool, which the user may shut down
        self._probe: Future[Any] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._cleanup.close()

    def submit(self, *arguments: Any) -> Future[Any]:
        self._parcel = self._parcel or self._start()
        # Dask would take two calls with equal arguments for one, but for the serial number. It
        # would also search their lists and tuples for tasks, so they are sent as bytes.
        future = self._send(_call, self._parcel, next(self._serial), cloudpickle.dumps(arguments))
        self._running.add(future)
        return future

    def finished(
        self, among: Collection[Future[Any]], tick: Callable[[], None] | None = None
    ) -> Future[Any]:
        """Wait for any of these calls to end. Whatever `tick` raises ends the wait."""
        asked = time.perf_counter()
        while True:
            if tick is not None:
                tick()
            done = futures.wait(among, TICK, futures.FIRST_COMPLETED).done
            if any(future.cancelled() for future in done or self._running):  # `wait` can miss it
                raise LimitReached(CANCELLED)
            for future in done:
                self._running.discard(future)
                _raise_if_lost(future)
                return future
            if self._watched and time.perf_counter() - asked > ASKING:
                asked = time.perf_counter()
                self._ask_if_open()

    def _ask_if_open(self) -> None:
        """A pool that is shut down shows it only by refusing a call, or cancelling a queued one."""
        if self._probe is None or self._probe.done() or self._probe.running():
            self._probe = self._send(int)

    def _send(self, *call: Any) -> Future[Any]:
        try:
            future: Future[Any] = self.executor.submit(*call)
        except futures.BrokenExecutor as error:
            raise LimitReached(DIED) from error
        except Exception as error:  # some versions of Dask raise a bare one once a client is closed
            if isinstance(error, RuntimeError) or executors.is_dask(self.executor):
                raise LimitReached(CANCELLED) from error
            raise
        return future

    def _start(self) -> Parcel:
        token, content = secrets.token_hex(8), pack(self.function)
        if self.executor is not None:
            self._cleanup.callback(self._cancel)
            if not executors.is_local(self.executor):
                return Parcel(token, content)
        descriptor, name = tempfile.mkstemp(prefix="cspkit-")
        # This also runs at exit, where an iterator of solutions may still be open.
        self._cleanup.callback(weakref.finalize(self, Path(name).unlink, missing_ok=True))
        with open(descriptor, "wb") as file:
            file.write(content)
        if self.executor is None:
            pool = executors.own_pool(self.size, Path(name), partial(_keep, self.function, token))
            self.executor = self._cleanup.enter_context(pool)
        return Parcel(token, Path(name))

    def _cancel(self) -> None:
        for future in self._running:
            future.cancel()


def _raise_if_lost(future: Future[Any]) -> None:
    """An error of the function's own is left for the caller."""
    error = future.exception()
    if isinstance(error, futures.BrokenExecutor):
        raise LimitReached(DIED) from error
    if executors.kept_killing_workers(error):
        raise LimitReached("the cluster's workers kept dying")
    if error is None and isinstance(future.result(), Dismissed):
        raise LimitReached("a worker was stopped from outside")


def ordered_map(
    function: Callable[[Item], Value],
    items: Iterable[Item],
    workers: int,
    executor: Any = None,
    if_single: Callable[[Item], Value] | None = None,
    tick: Callable[[], None] | None = None,
) -> Generator[Value, None, None]:
    """As `map`, reading only a little ahead. Closing it stops the workers.

    An error, whether from the function or from reading the items, comes in its turn. If there
    proves to be just one item, `if_single` takes it in this process.
    """
    source, waiting = iter(items), deque[Future[Value]]()
    unsent: list[Item] = []
    ending: Exception | None = None
    with Workers(function, workers, executor) as team:
        while True:
            while ending is None and len(waiting) < AHEAD * team.size:
                try:
                    unsent.append(next(source))
                except Exception as error:
                    ending = error
                if if_single is None or len(unsent) > 1:
                    waiting += map(team.submit, unsent)
                    unsent, if_single = [], None
            if not waiting:
                break
            yield team.finished([waiting.popleft()], tick).result()
    if unsent and if_single is not None:
        yield if_single(unsent[0])
    if ending is not None and not isinstance(ending, StopIteration):
        raise ending


def race(
    function: Callable[[int], Value],
    settles: Callable[[Value], bool],
    workers: int,
    executor: Any = None,
    tick: Callable[[], None] | None = None,
) -> Value:
    """Give each worker a lane, numbered from 0, and return the first result that settles the
    matter; or else the last to come.
    """
    with Workers(function, workers, executor) as team:
        running = {team.submit(lane) for lane in range(team.size)}
        while True:
            running.remove(future := team.finished(running, tick))
            result: Value = future.result()
            if settles(result) or not running:
                return result


# The rest runs in the workers.

_here = threading.local()  # each thread needs its own copy, as a backend runs one search at a time


def _keep(function: Callable[..., Any], token: str) -> None:
    _here.function, _here.token = function, token


def _call(parcel: Parcel, serial: int, arguments: bytes) -> Any:
    if getattr(_here, "token", None) != parcel.token:
        content = parcel.content
        try:
            function = pickle.loads(content.read_bytes() if isinstance(content, Path) else content)
        except (ImportError, AttributeError) as error:
            raise ModelError(
                f"a worker cannot load the model ({error}); each needs the same versions of "
                "Python, cspkit and the libraries that the model uses"
            ) from None
        _keep(function, parcel.token)
    _here.content, _here.asked = parcel.content, time.perf_counter()
    try:
        return _here.function(*pickle.loads(arguments))
    except Dismissed:
        return Dismissed()  # Dask would log it if it were raised
    finally:
        _here.content = None


def stop_if_dismissed(*_: Any) -> None:
    """Fit to be a `progress` function. Outside a worker it does nothing."""
    content = getattr(_here, "content", None)
    if isinstance(content, Path) and not content.exists():
        raise Dismissed
    if isinstance(content, bytes) and time.perf_counter() - _here.asked > ASKING:
        if executors.is_dropped_task():
            raise Dismissed
        _here.asked = time.perf_counter()
