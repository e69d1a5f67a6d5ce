"""What an author should know of a step before a student meets it."""

import re
from dataclasses import dataclass

from kernelviz.analysis.fitting import FitCache
from kernelviz.analysis.goals import Values, is_met
from kernelviz.analysis.measures import measured
from kernelviz.analysis.prose import Words, listed
from kernelviz.analysis.request import Lane, Request
from kernelviz.files.lessons import Step
from kernelviz.files.lessons.reading import require_sound_step
from kernelviz.scene.scene import Scene

COMMAND = re.compile(r"\\[A-Za-z]+")


@dataclass(frozen=True)
class StepCheck(Request[str]):
    """Refuses a step with a slip, and otherwise says how its goal stands."""

    lane = Lane.VALIDATION

    step: Step

    def compute(self, fits: FitCache) -> str:
        step = self.step
        require_sound_step(step)
        if command := _bare_command(step):
            return f"{command} will be shown as typed. Put maths between two $ signs."
        if not step.goal:
            return ""
        start = self._values(step.scene())
        if is_met(step.goal, start):
            return f"The goal is met before the student does anything: {listed(start)}."
        if step.solution and not is_met(step.goal, solved := self._values(step.solved())):
            return f"The solution does not meet the goal: {listed(solved)}."
        verdict = " The solution meets the goal." if step.solution else ""
        return f"At the start, {listed(start)}.{verdict}"

    def _values(self, scene: Scene) -> Values:
        fits = FitCache()
        return {each.measure: measured(each.measure, scene, fits) for each in self.step.goal}


def _bare_command(step: Step) -> str:
    """The first of LaTeX's commands that stands among the formulas' plain words."""
    pieces = (piece for formula in step.formulas for piece in step.pieces(formula))
    found = COMMAND.search(" ".join(piece.text for piece in pieces if isinstance(piece, Words)))
    return found[0] if found else ""
