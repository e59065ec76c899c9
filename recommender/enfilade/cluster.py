"""The same jobs in this process or on a Dask cluster, with the same results in the same order."""

import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any, TypeVar

from enfilade_cypher.errors import EnfiladeError

Shared = TypeVar("Shared")
Job = TypeVar("Job")
Result = TypeVar("Result")

#: Seconds to wait for the scheduler, and then for its first worker.
PATIENCE = 10
#: Jobs sent ahead for each worker thread. Their results are held until their turn.
AHEAD = 16


def spread(
    function: Callable[[Shared, Job], Result], shared: Shared, jobs: Iterable[Job], cluster: str | None = None
) -> Iterator[Result]:
    """Yield `function(shared, job)` for each job. On a cluster, `shared` reaches each worker once."""
    if cluster is None:
        yield from (function(shared, job) for job in jobs)
        return
    with _connected(cluster) as client:
        # As a task and not scattered data, the scheduler keeps it and can replace the copy of a lost worker.
        common = client.submit(pickle.loads, pickle.dumps(shared), pure=False)
        ahead = AHEAD * sum(client.nthreads().values())
        running: deque[Any] = deque()
        for job in jobs:
            running.append(client.submit(_run, function, common, pickle.dumps(job), pure=False))
            if len(running) > ahead:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _run(function: Callable[[Any, Any], Result], shared: Any, job: bytes) -> Result:
    """The job travels as bytes, or Dask would search it for tasks of its own."""
    return function(shared, pickle.loads(job))


@contextmanager
def _connected(address: str) -> Iterator[Any]:
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise EnfiladeError("--cluster needs Dask: pip install 'enfilade[cluster]'.") from None
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise EnfiladeError(f"No Dask scheduler answers at {address!r} (such as tcp://HOST:8786).") from error
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            client.wait_for_workers(1, PATIENCE)
        except TimeoutError:
            raise EnfiladeError(
                f"The cluster at {address} has no workers: run `dask worker {address}`."
            ) from None
        try:
            yield client
        except KilledWorker as error:
            raise EnfiladeError(
                f"A job stopped several workers at {address}. They may need more memory."
            ) from error
        except CancelledError as error:
            raise EnfiladeError(f"The cluster at {address} went away before the work was done.") from error
