"""Which tasks the student has done. It is remembered between launches."""

import hashlib
import json
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from kernelviz.analysis.goals import Values
from kernelviz.analysis.prose import listed, spoken
from kernelviz.app.preferences import Preferences
from kernelviz.files import tables
from kernelviz.files.lessons import Lesson, Step

Outcome = Literal["done", "done with the hint", "shown", "seen"]
FROM_BEST: tuple[Outcome, ...] = ("done", "done with the hint", "shown", "seen")
RESULT_COLUMNS = ["lesson", "step", "task", "result", "when", "measured"]


class Record(NamedTuple):
    outcome: Outcome
    when: str
    measured: str


def _key(lesson: Lesson, step: Step) -> str:
    """By what is asked, so that a tick survives a reordering but not a change of the task."""
    asked = repr((lesson.title, step.title, step.task, step.goal, "" if step.goal else step.text))
    return f"progress/{hashlib.sha256(asked.encode()).hexdigest()[:20]}"


class Progress:
    def __init__(self, preferences: Preferences) -> None:
        self._preferences = preferences

    def of(self, lesson: Lesson, step: Step) -> Record | None:
        with suppress(ValueError, TypeError):
            record = Record(*json.loads(self._preferences.get(_key(lesson, step), "")))
            return record if record.outcome in FROM_BEST else None
        return None

    def note(self, lesson: Lesson, step: Step, outcome: Outcome, values: Values) -> None:
        """The best outcome so far is kept."""
        known = self.of(lesson, step)
        if known and FROM_BEST.index(known.outcome) <= FROM_BEST.index(outcome):
            return
        measured = listed({each.measure: values[each.measure] for each in step.goal})
        when = datetime.now().isoformat(" ", "minutes")
        self._preferences.set(_key(lesson, step), json.dumps(Record(outcome, when, measured)))

    def ticks(self, lesson: Lesson) -> frozenset[int]:
        """A task counts once the student has done it, and a step with none once it is seen."""
        records = {index: self.of(lesson, step) for index, step in enumerate(lesson.steps)}
        return frozenset(i for i, record in records.items() if record and record.outcome != "shown")

    def forget(self) -> None:
        self._preferences.remove("progress")

    def results(self, lessons: list[Lesson]) -> list[tuple[str | int, ...]]:
        """A row for each task, to hand in."""
        rows: list[tuple[str | int, ...]] = []
        for lesson in lessons:
            for number, step in enumerate(lesson.steps, 1):
                if step.goal:
                    record = self.of(lesson, step) or ("not done", "", "")
                    rows.append((lesson.title, number, spoken(step.task, {}), *record))
        return rows


def write_results(rows: list[tuple[str | int, ...]], path: Path) -> None:
    tables.write_csv(path, RESULT_COLUMNS, rows)
