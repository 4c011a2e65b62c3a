"""The beginnings of the other columns of the rows that a result lists."""

import shutil
import textwrap
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import zip_longest

from truemap_client.text import printable

Excerpt = dict[str, str]
MAX_WIDTH = 160
MIN_COLUMN_WIDTH = 20
MAX_LINES = 3


@dataclass(frozen=True)
class Excerpts:
    """For each id, each column's text."""

    batch: dict[str, Excerpt] = field(default_factory=dict)
    catalogue: dict[str, Excerpt] = field(default_factory=dict)

    def only(self, columns: Collection[str]) -> "Excerpts":
        def narrowed(rows: dict[str, Excerpt]) -> dict[str, Excerpt]:
            kept = {key: {name: row[name] for name in columns if name in row} for key, row in rows.items()}
            return {key: row for key, row in kept.items() if row}

        return Excerpts(narrowed(self.batch), narrowed(self.catalogue))

    def columns(self) -> list[str]:
        rows = [*self.batch.values(), *self.catalogue.values()]
        return list(dict.fromkeys(name for row in rows for name in row))

    def line(self, row_id: str, is_in_catalogue: bool = False) -> str:
        row = (self.catalogue if is_in_catalogue else self.batch).get(row_id, {})
        return printable("  ".join(["", row_id, *(" ".join(text.split()) for text in row.values())]))

    def wordiest(self) -> list[str]:
        """On each side the column with the most words, which is likely the text that was embedded."""
        columns = []
        for rows in (self.batch, self.catalogue):
            n_words: Counter[str] = Counter()
            for row in rows.values():
                n_words.update({name: len(text.split()) for name, text in row.items()})
            columns += [name for name, _ in n_words.most_common(1)]
        return list(dict.fromkeys(columns))

    def side_by_side(self, own_id: str, other_id: str, is_in_catalogue: bool) -> list[str]:
        """Lines with a row of the batch on the left, and its match on the right."""
        others = self.catalogue if is_in_catalogue else self.batch
        width = max(MIN_COLUMN_WIDTH, (min(shutil.get_terminal_size().columns, MAX_WIDTH) - 8) // 2)

        def lines(row: Excerpt) -> list[str]:
            texts = [f"{name}: {text}" if len(row) > 1 else text for name, text in row.items()]
            plain = (printable(" ".join(text.split())) for text in texts)
            return [
                line
                for text in plain
                for line in textwrap.wrap(text, width, max_lines=MAX_LINES, placeholder="...")
            ]

        sides = zip_longest(lines(self.batch.get(own_id, {})), lines(others.get(other_id, {})), fillvalue="")
        return [f"    {left:<{width}} | {right}".rstrip() for left, right in sides]
