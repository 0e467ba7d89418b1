"""The scores of earlier runs, kept on disk so that no pair is scored twice."""

import hashlib
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from srcaudit.verifying.local.labels import Odds, Pair

_FILE = "entailment-1.sqlite"
"""The number is the format's version."""
_TABLE = "CREATE TABLE IF NOT EXISTS odds (pair BLOB PRIMARY KEY, entailment REAL, contradiction REAL) WITHOUT ROWID"
_WAIT_SECONDS = 5


def default_folder() -> Path:
    """`SRCAUDIT_CACHE`, or else `srcaudit` in the user's cache folder."""
    base = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(os.environ.get("SRCAUDIT_CACHE") or Path(base, "srcaudit"))


class ScoreCache:
    """One model's odds, by a hash of the pair, so the file holds no text. A file that is unusable only costs time."""

    def __init__(self, folder: Path, model: str) -> None:
        self._path, self._model = folder / _FILE, model

    def _key(self, pair: Pair) -> bytes:
        return hashlib.sha256(ascii((self._model, *pair)).encode()).digest()[:16]

    @contextmanager
    def _opened(self) -> Iterator[sqlite3.Connection]:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self._path, timeout=_WAIT_SECONDS)) as database, database:
            database.execute(_TABLE)
            yield database

    def read(self, pairs: Iterable[Pair]) -> dict[Pair, Odds | None]:
        """Those of the pairs that were scored before."""
        known: dict[Pair, Odds | None] = {}
        with suppress(OSError, sqlite3.Error), self._opened() as database:
            for pair in pairs:
                query = database.execute("SELECT entailment, contradiction FROM odds WHERE pair = ?", [self._key(pair)])
                if row := query.fetchone():
                    known[pair] = None if row[0] is None else Odds(*row)
        return known

    def write(self, scored: Mapping[Pair, Odds | None]) -> None:
        """Keep a batch, so that an interrupted run goes on from here."""
        rows = [(self._key(pair), *(odds or (None, None))) for pair, odds in scored.items()]
        with suppress(OSError, sqlite3.Error), self._opened() as database:
            database.executemany("INSERT OR REPLACE INTO odds VALUES (?, ?, ?)", rows)
