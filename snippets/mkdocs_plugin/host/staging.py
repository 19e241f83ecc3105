"""Build beside the last good site, and replace it only when all has gone well."""

import shutil
from pathlib import Path


class Staging:
    """MkDocs empties its folder first, and judges --strict only at the very end."""

    def __init__(self, site: Path, *, dirty: bool) -> None:
        self.site = site
        self._work = site.resolve().with_name(f".{site.resolve().name}.building")
        self.folder = self._work / "new"
        self.discard()  # what a killed build has left
        self.folder.mkdir(parents=True)
        if dirty and site.is_dir():
            skipped = shutil.ignore_patterns(".*")
            shutil.copytree(site, self.folder, ignore=skipped, dirs_exist_ok=True)

    def publish(self) -> None:
        """Swap the contents. As in MkDocs, the folder and its hidden files stay."""
        self.site.mkdir(parents=True, exist_ok=True)
        (old := self._work / "old").mkdir()
        for entry in list(self.site.iterdir()):
            if not entry.name.startswith(".") or (self.folder / entry.name).exists():
                shutil.move(entry, old)
        for entry in list(self.folder.iterdir()):
            shutil.move(entry, self.site)

    def discard(self) -> None:
        shutil.rmtree(self._work, ignore_errors=True)
