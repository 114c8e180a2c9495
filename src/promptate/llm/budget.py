"""A limit on what one command spends, over all its jobs and processes."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from atedata.errors import UserError

# Names a file that a sweep's jobs share.
LEDGER_VARIABLE = "ATEBENCH_LEDGER"


class BudgetReached(UserError):
    exit_status = 1


class Budget:
    """A request is entered at its estimate before it is sent, and corrected once its price is known."""

    def __init__(self, limit: float) -> None:
        self._limit, self._scratch = limit, tempfile.TemporaryDirectory()
        self._ledger = Path(os.environ.get(LEDGER_VARIABLE) or Path(self._scratch.name) / "ledger")
        self._lock = FileLock(self._ledger.with_suffix(".lock"))

    @contextmanager
    def _spent(self) -> Iterator[float]:
        with self._lock.acquire(poll_interval=0.002):
            yield float(self._ledger.read_text()) if self._ledger.exists() else 0.0

    def reserve(self, amount: float) -> None:
        with self._spent() as spent:
            if spent + amount > self._limit:
                raise BudgetReached(
                    f"stopped at llm.budget ({self._limit:g}). The replies so far are cached; "
                    "run the command again to spend as much more"
                )
            self._ledger.write_text(repr(spent + amount))

    def correct(self, amount: float) -> None:
        with self._spent() as spent:
            self._ledger.write_text(repr(spent + amount))
