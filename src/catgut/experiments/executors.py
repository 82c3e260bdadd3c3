"""Running tasks on local cores, on a Dask cluster, or on any `concurrent.futures.Executor`."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
import types
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    BrokenExecutor,
    Executor,
    Future,
    ProcessPoolExecutor,
    wait,
)
from contextlib import contextmanager
from typing import Any

from catgut._limits import check_count
from catgut.errors import CatgutError, import_extra

BYTES_IN_FLIGHT = 2**29
CONNECT_SECONDS = 10
_BLAS_THREADS = (
    "OPENBLAS_NUM_THREADS",
    "OMP_NUM_THREADS",
    "MKL_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)

Task = tuple[Hashable, int, Callable[..., Any], tuple[Any, ...]]
"""A key, the bytes that the arguments take, a function and its arguments."""


@contextmanager
def open_executor(
    executor: Executor | None, scheduler: str | None, workers: int | None
) -> Iterator[Executor | None]:
    """The caller's executor, which is left open; or a Dask scheduler's; or a local pool. One worker needs none."""
    if sum(choice is not None for choice in (executor, scheduler, workers)) > 1:
        raise CatgutError("give only one of an executor, a scheduler and a number of workers")
    if executor is not None:
        yield executor
    elif scheduler is not None:
        distributed = import_extra("distributed", "dask")
        try:
            client = distributed.Client(scheduler, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise CatgutError(f"cannot reach a Dask scheduler at {scheduler}: {error}") from error
        with client:
            yield client.get_executor(pure=False)
    else:
        cores = (
            len(os.sched_getaffinity(0))
            if hasattr(os, "sched_getaffinity")
            else os.cpu_count() or 1
        )
        count = cores if workers is None else check_count(workers, "workers", 1)
        if count == 1:
            yield None
            return
        pool = _Pool(count, multiprocessing.get_context("spawn"), _serve)
        with _one_interrupt():
            try:
                yield pool
            finally:
                pool.shutdown(cancel_futures=True)


@contextmanager
def _one_interrupt() -> Iterator[None]:
    """Only the first Ctrl-C counts. A second would break off a pool's shutdown, and its workers would wait for ever."""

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


def run_tasks(executor: Executor | None, tasks: Iterable[Task]) -> Iterator[tuple[Any, Any]]:
    """Each task's key and result, as they come. Tasks are drawn only while there is room for their arguments."""
    pending: dict[Future[Any], tuple[Hashable, int]] = {}

    def finished(room: int) -> Iterator[tuple[Hashable, Any]]:
        while pending:
            full = sum(size for _, size in pending.values()) > room
            done, _ = wait(pending, None if full else 0, FIRST_COMPLETED)
            if not done:
                return
            for future in done:
                yield pending.pop(future)[0], future.result()

    try:
        for key, size, function, arguments in tasks:
            if executor is None:
                yield key, function(*arguments)
            else:
                pending[executor.submit(function, *arguments)] = key, size
                yield from finished(BYTES_IN_FLIGHT)
        yield from finished(-1)
    except BrokenExecutor as error:
        raise CatgutError(f"a worker has died, perhaps for lack of memory: {error}") from error
    finally:
        for future in pending:
            future.cancel()


class _Pool(ProcessPoolExecutor):
    """Processes with one BLAS thread each, which do not run the caller's script again as they start."""

    def submit(
        self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any
    ) -> Future[Any]:
        main, before = (
            sys.modules["__main__"],
            {name: os.environ.get(name) for name in _BLAS_THREADS},
        )
        blank = types.ModuleType("__main__")
        os.environ.update(dict.fromkeys(_BLAS_THREADS, "1"))
        sys.modules["__main__"] = blank
        try:
            return super().submit(
                function, *arguments, **keywords
            )  # This is where a process starts.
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
