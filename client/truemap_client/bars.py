"""Progress bars."""

from collections.abc import Iterator
from contextlib import contextmanager

from tqdm import tqdm

from truemap_client.connection import Watcher

FORMAT = "{desc:<20} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"


@contextmanager
def progress_bar(shown: bool | None) -> Iterator[Watcher]:
    """With None, the bar shows only on a terminal."""
    disable = None if shown is None else not shown
    with tqdm(
        total=1.0, bar_format=FORMAT, disable=disable, leave=False, delay=0.5, miniters=0, smoothing=0
    ) as bar:

        def watch(stage: str, fraction: float) -> None:
            bar.set_description_str(stage, refresh=False)
            bar.update(max(0.0, min(fraction, 0.999) - bar.n))

        yield watch


def part_of(watch: Watcher, start: float, length: float) -> Watcher:
    return lambda stage, fraction: watch(stage, start + length * fraction)
