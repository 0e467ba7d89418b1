"""An index."""

from srcaudit.display import count
from srcaudit.reports.outline import Block, Note, Outline, Table
from srcaudit.search.index.build import IndexInfo

_NAMED = 5


def _size(size: int) -> str:
    return f"{size / 1e6:,.1f} MB" if size >= 100_000 else f"{size / 1e3:.1f} kB"


def _facts(info: IndexInfo) -> list[tuple[str, str]]:
    holds = f"{count(info.files, 'file')}, {count(info.documents, 'document')}, {count(info.passages, 'passage')}"
    return [
        ("holds", holds),
        ("size", f"{_size(info.index_bytes)}, for a corpus of {_size(info.corpus_bytes)}"),
        ("version", f"format {info.format}, rules {info.rules}, corpus {info.corpus}"),
        *(
            (how, ", ".join(names[:_NAMED]) + f" and {len(names) - _NAMED:,} more" * (len(names) > _NAMED))
            for how, names in info.changes.items()
            if names
        ),
    ]


def outline(info: IndexInfo, *, built: bool | None = None) -> Outline:
    """What it holds, and which files a build read or would read. Only `built` tells which of the two."""
    stale = not built and any(info.changes.values())
    headline = f"The index in {info.path}{'' if built is None else ' is stale' if stale else ' is up to date'}."
    advice = "Run `srcaudit index` again." if stale and built is not None else "Pass it as --corpus or --source."
    files = [[name, how] for how, names in info.changes.items() if len(names) > _NAMED for name in names]
    blocks: list[Block] = [
        Table("", ["", ""], _facts(info), "l"),
        Table("Files", ["file", "change"], files, "l", short=0),
        *(() if built else map(Note, info.notices)),
    ]
    return Outline("index", headline, blocks, advice=advice)
