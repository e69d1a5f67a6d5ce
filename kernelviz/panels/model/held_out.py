"""The entries of the box that chooses the held-out rows."""

from itertools import chain, islice

from kernelviz.scene.columns import Column
from kernelviz.scene.holding_out import possible_markers, use_split
from kernelviz.scene.scene import Scene
from kernelviz.scene.split import Split, marked_splits

SHARES = (0.2, 0.3, 0.5)
MOST_COLUMNS = 12  # whose values are listed; a table of many flags would otherwise flood the box
LONGEST_NAME = 30  # characters shown
NONE = Split("random", 0.0)


def current_split(scene: Scene) -> Split:
    split = scene.dataset.split
    return NONE if split.kind != "column" and not scene.records.held_out.any() else split


def choose_split(scene: Scene, split: Split) -> Scene:
    """Rows that are only listed cannot be chosen afresh, so they stay."""
    return scene if split.kind == "listed" else use_split(scene, split)


class SplitEntries:
    """It reads the columns' values only when they change, and not at each step of a drag."""

    def __init__(self) -> None:
        self._columns: list[Column] = []
        self._marked: list[Split] = []

    def __call__(self, scene: Scene) -> list[tuple[Split, str]]:
        splits = [NONE, *(Split("random", share) for share in SHARES)]
        if scene.is_from_table:
            splits += [Split("last", share) for share in SHARES]
            splits += self._marked_splits(scene)
        offered = dict.fromkeys([*splits, current_split(scene)])
        return [(split, _words(split, scene)) for split in offered]

    def _marked_splits(self, scene: Scene) -> list[Split]:
        columns = possible_markers(scene)
        if columns != self._columns:
            self._columns = columns
            self._marked = [*chain.from_iterable(islice(marked_splits(columns), MOST_COLUMNS))]
        return self._marked


def _words(split: Split, scene: Scene) -> str:
    if split == NONE:
        return "None"
    if split.kind == "random":
        return f"{split.share:.0%} at random"
    if split.kind == "last":
        return f"The last {split.share:.0%}"
    if split.kind == "column":
        return f"{split.column[:LONGEST_NAME]} = {split.value[:LONGEST_NAME]}"
    return f"{scene.records.held_out.sum():,} listed in the file"
