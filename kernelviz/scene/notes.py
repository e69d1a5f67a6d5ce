"""What a lecturer writes and draws on a figure. It is saved and exported with the scene."""

from dataclasses import dataclass
from typing import Literal

from kernelviz.errors import InputError

NoteKind = Literal["text", "arrow", "pen"]
MAX_NOTES = 500
MAX_STROKE = 5000  # places along one stroke of the pen
LONGEST_NOTE = 300  # characters


@dataclass(frozen=True)
class Note:
    kind: NoteKind
    places: tuple[tuple[float, float], ...]  # one for a text; an arrow's tail and tip; a stroke
    text: str = ""
    panel: str = "regions"
    # The axes that the places are measured along, on which alone the note is shown. With none,
    # they are shares of the figure's width and height, from its top left.
    axes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        least, most = {"text": (1, 1), "arrow": (2, 2), "pen": (2, MAX_STROKE)}[self.kind]
        if not least <= len(self.places) <= most:
            raise InputError(f"A note of the kind {self.kind} has {least} to {most:,} places.")
        if len(self.text) > LONGEST_NOTE:
            raise InputError(f"A note has at most {LONGEST_NOTE} characters.")


def exchanged(notes: tuple[Note, ...], old: Note | None, new: Note | None) -> tuple[Note, ...]:
    """With no old note the new one is added, and with no new one the old is removed."""
    kept = tuple(note for note in notes if note is not old)
    if new is None:
        return kept
    if len(kept) >= MAX_NOTES:
        raise InputError(f"A scene holds at most {MAX_NOTES} notes: clear some first.")
    return (*kept, new)
