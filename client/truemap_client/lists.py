"""From a check's ids back to what the user has: paths for mesh files, and otherwise their own ids."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from truemap_client.side_files import side_files_of


class OwnNames:
    def __init__(self, id_prefix: str, files: Mapping[str, list[Path]]) -> None:
        """`files` has the paths to each mesh file, by the name that it was sent under."""
        self._id_prefix = id_prefix
        self._files = {name.removeprefix("./"): paths for name, paths in files.items()}
        self._found_in_folders = [name.removeprefix("./") for name in files if name.startswith("./")]

    def of(self, ids: Iterable[str]) -> list[str]:
        return [name for row_id in ids for name in self._names(row_id.removeprefix(self._id_prefix))]

    def kept(self, kept_ids: Iterable[str], dropped_ids: Iterable[str]) -> list[str]:
        """With every file of a folder that was sent and not dropped, and the files that those need."""
        dropped = {row_id.removeprefix(self._id_prefix) for row_id in dropped_ids}
        names = self.of(kept_ids) + self.of(
            self._id_prefix + name for name in self._found_in_folders if name not in dropped
        )
        for name, [path, *_] in self._files.items():
            if name not in dropped:
                names += map(str, side_files_of(name, path).values())
        return list(dict.fromkeys(names))

    def _names(self, own_id: str) -> list[str]:
        if own_id in self._files:
            return [str(path) for path in self._files[own_id]]
        for archive in map(str, Path(own_id).parents if self._found_in_folders else []):
            if archive in self._files:
                return [f"{self._files[archive][0]}{own_id.removeprefix(archive)}"]
        return [own_id]
