"""What a job will need, so that one that cannot fit is refused before it starts.

The factors are the arrays that each step holds at its peak. `./run bench scale` checks them.
"""

from truemap.contract.errors import InvalidInput
from truemap.contract.methods import PcaOptions, SammonOptions, TsneOptions, UmapOptions
from truemap.contract.requests import ReportOptions
from truemap.contract.schema import Schema
from truemap.contract.sizes import DENSE_ROWS, EXACT_ROWS
from truemap.storage.segments import Snapshot

IDLE_BYTES = 0.5e9
BLOCK_BYTES = 0.3e9


def report_bytes(rows: Snapshot, options: ReportOptions, supplied: list[Snapshot]) -> float:
    entries, sizes = options.layouts().values(), options.sizes(rows.n)
    square = 4 * rows.n**2 if rows.n <= DENSE_ROWS else BLOCK_BYTES
    vectors = rows.n * rows.dim * (24 if rows.metric == "cosine" else 16)
    layouts = sum(rows.n * (each.dim * 40) for each in supplied)
    scores = len(entries) * (rows.n * (140 + 24 * len(sizes)) + 8 * min(rows.n, EXACT_ROWS) * sizes[-1])
    scores += 32 * min(rows.n, EXACT_ROWS) * sizes[-1]  # the class measures take all neighbours at once
    pairs = 100 * min(options.pairs, rows.n**2 / 2)
    drawing = max(_method_bytes(entry, rows) + 100 * rows.n * options.runs(entry) for entry in entries)
    return IDLE_BYTES + 300 * rows.n + square + vectors + layouts + scores + max(pairs, drawing)


def check_bytes(rows: Snapshot) -> float:
    """The catalogue passes through in pieces, so only the batch counts."""
    return IDLE_BYTES + 2 * BLOCK_BYTES + rows.n * (1000 + 20 * rows.dim)


def placement_bytes(known: Snapshot, new: Snapshot) -> float:
    return IDLE_BYTES + 3 * BLOCK_BYTES + (known.n + new.n) * (1000 + 32 * known.dim)


def require_room(needed: float, limit: float) -> None:
    if needed > limit:
        raise InvalidInput(
            f"This job would need about {needed / 1e9:.1f} GB of memory, and the limit is "
            f"{limit / 1e9:.1f} GB. Use fewer rows, dimensions or neighbours, or raise --memory-gb."
        )


def _method_bytes(entry: Schema, rows: Snapshot) -> float:
    match entry:
        case TsneOptions():
            return rows.n * 3 * (entry.perplexity or 30) * (80 if entry.reference else 36)
        case UmapOptions():
            return rows.n * ((entry.n_neighbors or 15) * 100 + 4 * rows.dim)
        case SammonOptions():
            return 4 * rows.n**2 if rows.n <= DENSE_ROWS else BLOCK_BYTES
        case PcaOptions():
            return rows.n * 60 * entry.n_components + 24 * min(rows.n, rows.dim) * rows.dim
    return 0
