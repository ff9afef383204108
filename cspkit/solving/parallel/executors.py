"""Where calls run: a pool of our own, a user's pool, or a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent import futures
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

# loky would otherwise take a growing memo for a leak, and restart its worker.
NO_LEAK_CHECK = "LOKY_MAX_MEMORY_LEAK_SIZE"


def capacity(executor: Any, workers: int) -> int:
    """How many calls to plan for at once. Executors have no common way to say."""
    if executor is None:
        return workers if _may_have_children() else 1
    if workers > 1:
        return workers
    if is_dask(executor):
        with suppress(Exception):  # there is no default client, or it is closed
            client = executor if hasattr(executor, "nthreads") else _dask().default_client()
            return max(int(sum(client.nthreads().values())), 1)
    return getattr(executor, "_max_workers", None) or os.cpu_count() or 1


def is_local(executor: Any) -> bool:
    pools = futures.ThreadPoolExecutor | futures.ProcessPoolExecutor
    return isinstance(executor, pools) or type(executor).__module__.startswith("loky.")


# Our own pool: quick to start, deaf to Ctrl-C, and never outliving its parent.


@contextmanager
def own_pool(size: int, file: Path, inherit: Callable[[], None]) -> Iterator[Any]:
    """Fork where that is safe, as it takes no time. Otherwise loky starts fresh processes, which
    unlike those of `spawn` do not run the user's script again. `file` goes with the parent.
    A forked worker calls `inherit`, to use what is already in its memory.
    """
    with ExitStack() as stack:
        if _may_have_children():
            forks = _can_fork()
            pool = _loky().ProcessPoolExecutor(
                size,
                context=multiprocessing.get_context("fork") if forks else None,
                initializer=_follow,
                initargs=(os.getpid(), file, inherit if forks else None),
                # NumPy's threads would only slow the start.
                env={"OPENBLAS_NUM_THREADS": "1", NO_LEAK_CHECK: str(sys.maxsize)},
            )
            stack.callback(_await_feeders, set(threading.enumerate()))
            stack.callback(pool.shutdown, kill_workers=True)
            with _interrupts_held():
                pool.submit(int)  # the first call starts every process
        else:
            pool = futures.ThreadPoolExecutor(1)
            stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        yield pool


def _await_feeders(older: set[threading.Thread]) -> None:
    """A queue's thread frees its semaphores as it ends. If Python exits half way through that,
    loky warns of a leak.
    """
    for thread in set(threading.enumerate()) - older:
        if thread.name == "QueueFeederThread":
            thread.join(0.1)


def _loky() -> Any:
    """A forked worker has the setting that loky read when its parent imported it."""
    with ExitStack() as stack:
        if _can_fork() and NO_LEAK_CHECK not in os.environ:
            os.environ[NO_LEAK_CHECK] = str(sys.maxsize)
            stack.callback(os.environ.pop, NO_LEAK_CHECK)
        import loky
    return loky


def _may_have_children() -> bool:
    """Python forbids it to a worker of `multiprocessing.Pool` or of Dask."""
    return not multiprocessing.current_process().daemon


def _can_fork() -> bool:
    allowed = multiprocessing.get_start_method(allow_none=True) in (None, "fork")
    alone = threading.active_count() == 1 and multiprocessing.parent_process() is None
    return sys.platform == "linux" and allowed and alone  # loky does not fork inside its own pools


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Ctrl-C goes to every process of a terminal, but not to those born in this block."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            stack.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _follow(parent_id: int, file: Path, inherit: Callable[[], None] | None) -> None:
    """A worker's first act. If the parent is killed, the worker removes its file and goes too."""
    if inherit is not None:
        gc.freeze()  # the collector would touch, and so copy, every page that the parent shares
        inherit()
    psutil: Any = import_module("psutil")  # `os.getppid` would not do: on Windows it never changes

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(parent_id)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        with suppress(OSError):  # another worker has removed it, or has it open
            file.unlink()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


# Dask, which is never imported here: whoever has a cluster has imported it.


def _dask() -> Any:
    return sys.modules.get("distributed")


def is_dask(executor: Any) -> bool:
    return any(kind.__module__.startswith("distributed.") for kind in type(executor).__mro__)


def kept_killing_workers(error: BaseException | None) -> bool:
    return _dask() is not None and isinstance(error, _dask().KilledWorker)


def is_dropped_task() -> bool:
    """Is this call a task of Dask's that the scheduler has given up?"""
    try:
        worker = _dask() and _dask().get_worker()
    except ValueError:  # which says that this is no Dask worker
        return False
    if not worker:
        return False
    try:
        wanted = _dask().get_client().processing([worker.address])
    except Exception:  # the scheduler has gone, or has forgotten this worker
        return True
    return worker.get_current_task() not in wanted[worker.address]
