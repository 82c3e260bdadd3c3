"""Running tasks on local cores, on a Dask cluster, or on any `concurrent.futures.Executor`."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import types
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Generic, TypeVar

from catgut._limits import check_count
from catgut.errors import CatgutError, import_extra

BYTES_IN_FLIGHT = 2**29
CONNECT_SECONDS = 10
_Answer = TypeVar("_Answer")
_BLAS_THREADS = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)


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
) -> Iterator[Executor | None]:
    """Where to run tasks. None stands for this process.

    Args:
        executor: The caller's own, which is left open.
        scheduler: The address of a Dask scheduler.
        workers: The number of local processes. With none of the three, there is one for each core.
        functions: A user's functions that the tasks will call. They may depend on the state of
            this process, so they leave it only on request, and only if they can.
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
        yield executor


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
        yield client.get_executor(pure=False)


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

    def collect(timeout: float | None) -> Iterator[tuple[str, _Answer]]:
        for future in wait(pending, timeout, FIRST_COMPLETED).done:
            yield pending.pop(future).key, future.result()

    try:
        for task in tasks:
            pending[executor.submit(task.function, *task.arguments)] = task
            yield from collect(timeout=0)
            while sum(own.size for own in pending.values()) > BYTES_IN_FLIGHT:
                yield from collect(timeout=None)
        while pending:
            yield from collect(timeout=None)
    except BrokenExecutor as error:
        raise CatgutError(f"a worker has died, perhaps for lack of memory: {error}") from error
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
