"""Room that a data folder keeps for itself, since deleting takes room too."""

import shutil
from contextlib import suppress
from pathlib import Path

RESERVE_BYTES = 2 * 2**20


class Reserve:
    """Two files of zeros, which are given up when something has filled the disk.

    The running service spends only the first. The second is for the next start, without which nobody could
    delete anything.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._for_writing = folder / "reserve"
        self._for_starting = folder / "start-reserve"

    def make_room(self) -> None:
        if self._free_bytes() < RESERVE_BYTES:
            self._for_writing.unlink(missing_ok=True)

    def make_room_to_start(self) -> None:
        self.make_room()
        if self._free_bytes() < RESERVE_BYTES / 2:
            self._for_starting.unlink(missing_ok=True)

    def refill(self) -> None:
        """As far as the disk has room to spare."""
        for file in (self._for_starting, self._for_writing):
            is_whole = file.exists() and file.stat().st_size == RESERVE_BYTES
            if not is_whole and self._free_bytes() > 4 * RESERVE_BYTES:
                file.write_bytes(bytes(RESERVE_BYTES))

    def save_for_next_start(self) -> None:
        """Whatever room there is, such as that of the database's log, before something else takes it."""
        if not self._for_starting.exists():
            with suppress(OSError):
                self._for_starting.write_bytes(bytes(min(RESERVE_BYTES, self._free_bytes())))

    def _free_bytes(self) -> int:
        return shutil.disk_usage(self._folder).free
