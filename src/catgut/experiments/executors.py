"""Running tasks on local cores, on a Dask cluster, or on any `concurrent.futures.Executor`."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import types
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic, TypeVar

from catgut._limits import check_count
from catgut.errors import CatgutError, import_extra

if TYPE_CHECKING:
    from distributed import Client

BYTES_IN_FLIGHT = 2**29
CONNECT_SECONDS = 10
SECONDS_WITHOUT_WORKERS = 60
"""How long a Dask cluster may have no workers before its tasks are given up."""
_SECONDS_BETWEEN_CHECKS = 2.0
_SCHEDULER_LOST = "the Dask scheduler was lost"
_Answer = TypeVar("_Answer")
_BLAS_THREADS = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


class _WorkLost(CatgutError):
    """The workers or their scheduler are gone, through no fault of a task."""


@dataclass(frozen=True, kw_only=True)
class Task(Generic[_Answer]):
    """The call ``function(*arguments)``, under a ``key``. Its arguments take ``size`` bytes."""

    key: str
    size: int
    function: Callable[..., _Answer]
    arguments: tuple[object, ...]


@contextmanager
def open_executor(
    executor: Executor | None,
    scheduler: str | None,
    workers: int | None,
    functions: Sequence[object] = (),
    advice: str = "",
) -> Iterator[Executor | None]:
    """Where to run tasks. None stands for this process.

    Args:
        executor: The caller's own, which is left open.
        scheduler: The address of a Dask scheduler.
        workers: The number of local processes. With none of the three, there is one for each core.
        functions: A user's functions that the tasks will call. They may depend on the state of
            this process, so they leave it only on request, and only if they can.
        advice: What to add to a message about lost workers, such as how to resume.
    """
    if [executor, scheduler, workers].count(None) < 2:
        raise CatgutError("give only one of an executor, a scheduler and a number of workers")
    with ExitStack() as stack:
        if scheduler is not None:
            executor = stack.enter_context(_dask_executor(scheduler))
        elif workers is not None:
            executor = stack.enter_context(_local_pool(check_count(workers, "workers", 1)))
        elif executor is None and not functions:
            executor = stack.enter_context(_local_pool(_cores()))
        if functions and isinstance(executor, ProcessPoolExecutor):
            executor = executor if _can_receive(executor, functions) else None
        try:
            yield executor
        except _WorkLost as error:
            raise CatgutError(f"{error}; {advice}" if advice else str(error)) from error


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def _dask_executor(scheduler: str) -> Iterator[Executor]:
    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CatgutError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from error
    with client:
        yield _Cluster(client)


class _Cluster(Executor):
    """A Dask client that can tell when its tasks will never be done."""

    def __init__(self, client: Client):
        self._client = client
        self._executor = client.get_executor(pure=False)
        self._empty_since: float | None = None

    def submit(
        self, function: Callable[..., _Answer], /, *arguments: object, **keywords: object
    ) -> Future[_Answer]:
        """Send a call to the scheduler."""
        if self._client.status != "running":
            raise _WorkLost(_SCHEDULER_LOST)
        return self._executor.submit(function, *arguments, **keywords)

    def check(self) -> None:
        """Warn when the cluster has no workers, and give up if that lasts or it is lost."""
        if self._client.status != "running":
            raise _WorkLost(_SCHEDULER_LOST)
        try:
            has_workers = bool(self._client.nthreads())
        except (OSError, AttributeError) as error:  # A closing client drops its scheduler.
            raise _WorkLost(_SCHEDULER_LOST) from error
        if has_workers:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            warnings.warn(
                f"the Dask cluster has no workers: waiting {SECONDS_WITHOUT_WORKERS} s for one",
                stacklevel=1,
            )
        elif time.monotonic() - self._empty_since >= SECONDS_WITHOUT_WORKERS:
            raise _WorkLost(f"the Dask cluster has had no workers for {SECONDS_WITHOUT_WORKERS} s")


def _loss(error: Exception) -> str | None:
    """What an error of an executor says was lost, or None if it is a task's own."""
    if isinstance(error, BrokenExecutor):
        return f"a worker has died, perhaps for lack of memory: {error}"
    # Dask is optional, so its errors are known by name.
    kind = type(error)
    dask_name = kind.__name__ if kind.__module__.startswith("distributed") else None
    if dask_name == "KilledWorker":
        return "a Dask worker has died, perhaps for lack of memory"
    if dask_name in ("CommClosedError", "ClosedClientError"):
        return _SCHEDULER_LOST
    if isinstance(error, CancelledError):
        return "the tasks were cancelled, as they are when a scheduler is lost"
    return None


@contextmanager
def _local_pool(workers: int) -> Iterator[Executor | None]:
    """A pool of processes. One worker needs none."""
    if workers == 1:
        yield None
        return
    pool = _Pool(workers, mp_context=multiprocessing.get_context("spawn"), initializer=_serve)
    with _one_interrupt():
        try:
            yield pool
        finally:
            pool.shutdown(cancel_futures=True)


def _can_receive(pool: ProcessPoolExecutor, functions: Sequence[object]) -> bool:
    """Whether a worker can rebuild these functions, which travel by their modules' names.

    They are unpacked within a task, since a worker dies if it cannot unpack the task itself.
    """
    try:
        pool.submit(pickle.loads, pickle.dumps(functions)).result()
    except (pickle.PicklingError, AttributeError, ImportError, TypeError):
        return False
    return True


@contextmanager
def _one_interrupt() -> Iterator[None]:
    """Only the first Ctrl-C counts.

    A second would break off a pool's shutdown, and its workers would wait for ever.
    """

    def interrupt(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGINT) is not signal.default_int_handler:
        yield
        return
    signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def run_tasks(
    executor: Executor | None, tasks: Iterable[Task[_Answer]]
) -> Iterator[tuple[str, _Answer]]:
    """Each task's key and result, as they come.

    Tasks are drawn only while there is room for their arguments.
    """
    if executor is None:
        for task in tasks:
            yield task.key, task.function(*task.arguments)
        return
    pending: dict[Future[_Answer], Task[_Answer]] = {}

    def collect(timeout: float) -> Iterator[tuple[str, _Answer]]:
        done = wait(pending, timeout, FIRST_COMPLETED).done
        if timeout and not done and isinstance(executor, _Cluster):
            executor.check()
        for future in done:
            yield pending.pop(future).key, future.result()

    try:
        for task in tasks:
            pending[executor.submit(task.function, *task.arguments)] = task
            yield from collect(timeout=0)
            while sum(own.size for own in pending.values()) > BYTES_IN_FLIGHT:
                yield from collect(timeout=_SECONDS_BETWEEN_CHECKS)
        while pending:
            yield from collect(timeout=_SECONDS_BETWEEN_CHECKS)
    except Exception as error:
        if (loss := _loss(error)) is None:
            raise
        raise _WorkLost(loss) from error
    finally:
        for future in pending:
            future.cancel()


class _Pool(ProcessPoolExecutor):
    """Processes with one BLAS thread each, which do not run the caller's script again."""

    def submit(
        self, function: Callable[..., _Answer], /, *arguments: object, **keywords: object
    ) -> Future[_Answer]:
        """This is where a process starts, so it is here that the script is hidden from it."""
        main = sys.modules["__main__"]
        before = {name: os.environ.get(name) for name in _BLAS_THREADS}
        os.environ.update(dict.fromkeys(_BLAS_THREADS, "1"))
        sys.modules["__main__"] = types.ModuleType("__main__")
        try:
            return super().submit(function, *arguments, **keywords)
        finally:
            sys.modules["__main__"] = main
            for name, value in before.items():
                if value is None:
                    del os.environ[name]
                else:
                    os.environ[name] = value


def _serve() -> None:
    """A worker leaves interrupts to its parent, and does not outlive it."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
