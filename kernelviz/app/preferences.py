"""What is remembered between launches. A damaged value counts as none."""

import os
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

MAX_RECENT = 8
T = TypeVar("T", str, QByteArray)


def data_folder() -> Path:
    if chosen := os.environ.get("KERNELVIZ_HOME"):
        return Path(chosen).absolute()
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    return Path(shared) / "kernelviz"


class Preferences:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)

    def get(self, key: str, default: T) -> T:
        value = self._settings.value(key)
        return value if isinstance(value, type(default)) else default

    def set(self, key: str, value: str | QByteArray) -> None:
        self._settings.setValue(key, value)
        self._settings.sync()

    def remove(self, key: str) -> None:
        self._settings.remove(key)
        self._settings.sync()

    @property
    def recent(self) -> list[Path]:
        return [Path(line) for line in self.get("recent", "").splitlines()]

    @property
    def last_folder(self) -> Path:
        """Where a file dialog starts."""
        return Path(self.get("folder", "") or next((p.parent for p in self.recent), "."))

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent])
        self.set("recent", "\n".join(map(str, [*paths][:MAX_RECENT])))
