"""From a lesson's TOML to a Lesson. A slip is named with its step and key, and nothing is run."""

import math
import re
import tomllib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from kernelviz.analysis.goals import Condition
from kernelviz.analysis.measures import measure_names, possible_names
from kernelviz.analysis.prose import Maths, Number, Symbol, Symbols, require_typesettable
from kernelviz.errors import InputError
from kernelviz.files.atomic import digest_of
from kernelviz.files.lessons import vocabulary
from kernelviz.files.lessons.lesson import FORMAT, VERSION, Lesson, Plain, Step, laid_over
from kernelviz.maths.kernels import KERNELS
from kernelviz.scene.limits import MEGABYTE
from kernelviz.scene.scene import Scene

T = TypeVar("T")

MAX_BYTES = 10 * MEGABYTE
MAX_STEPS = 200
MAX_SYMBOLS = 100
LONGEST_TEXT = 2000  # characters, which is more than a card can show
MOST_IN_LIST = 12
TEXT_KEYS = ("title", "task", "touch", "hint", "success")
LIST_KEYS = ("panels", "controls", "kernels", "formulas")
TABLE_KEYS = ("goal", "symbols", "scene", "solution")
STEP_KEYS = (*TEXT_KEYS, *LIST_KEYS, *TABLE_KEYS, "text", "fixed_points")
LESSON_KEYS = ("format", "version", "title", "scene", "symbols", "steps")


def load_lesson(path: Path) -> Lesson:
    """A user's lesson, checked through and through, so that no slip waits for the lecture."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"It is over the limit of {MAX_BYTES // MEGABYTE} MB.")
        digest = digest_of(path)  # first, so that a change during the read counts as one
        lesson = parse_lesson(path.read_text(encoding="utf-8-sig"))
        require_sound(lesson)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError:
        raise InputError(f"Cannot read {path.name}: save it as UTF-8, as TOML requires.") from None
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from None
    return replace(lesson, title=lesson.title or path.stem, path=path.absolute(), digest=digest)


def parse_lesson(text: str) -> Lesson:
    try:
        written = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        advice = " Put LaTeX in 'single quotes'." if "\\" in str(error) else ""
        raise InputError(f"This is not valid TOML. {error}.{advice}") from None
    if written.get("format") != FORMAT:
        raise InputError(f'A lesson begins with format = "{FORMAT}" and version = {VERSION}.')
    version = _value(written, "version", 0)
    if version > VERSION:
        raise InputError(f"It is for a newer kernelviz (lesson format {version}): update.")
    if version < 1:
        raise InputError(f"“version” must be {VERSION}.")
    _require_known(written, LESSON_KEYS, "key")
    steps: list[Any] = _value(written, "steps", [])
    if not 1 <= len(steps) <= MAX_STEPS:
        raise InputError(f"A lesson has from 1 to {MAX_STEPS} [[steps]], not {len(steps):,}.")
    scene: Plain = _value(written, "scene", {})
    symbols = _symbols(written)
    parsed = []
    for number, step in enumerate(steps, 1):
        with _within(f"Step {number}"):
            parsed.append(_step(_value({"steps": step}, "steps", {}), scene, symbols))
    return Lesson(_line(written, "title"), tuple(parsed))


@contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        separator = ", " if str(error).startswith("“") else ": "
        raise InputError(f"{place}{separator}{error}") from None


def _value(table: Plain, key: str, default: T) -> T:
    value = table.get(key, default)
    if type(value) is not type(default):
        kinds = {str: "text in quotes", int: "a whole number", list: "a [list]", dict: "a {table}"}
        kinds[bool] = "true or false"
        raise InputError(f"“{key}” must be {kinds[type(default)]}.")
    if isinstance(value, str) and len(value) > LONGEST_TEXT:
        raise InputError(f"“{key}” is longer than {LONGEST_TEXT:,} characters.")
    if isinstance(value, str) and re.search(r"[\x08\x0c]|\$[^$]*[\t\r][a-z][^$]*\$", value):
        raise InputError(f"“{key}” has lost a backslash: put LaTeX in 'single quotes'.")
    return value


def _line(table: Plain, key: str) -> str:
    return " ".join(_value(table, key, "").split())


def _lines(table: Plain, key: str) -> tuple[str, ...]:
    items: list[Any] = _value(table, key, [])
    if len(items) > MOST_IN_LIST:
        raise InputError(f"“{key}” lists more than {MOST_IN_LIST}.")
    return tuple(_line({f"{key}[{i}]": item}, f"{key}[{i}]") for i, item in enumerate(items))


def _require_known(names: Iterable[str], known: Iterable[str], noun: str) -> None:
    known = sorted(known)
    for name in names:
        if name not in known:
            close = get_close_matches(name, known, 1)
            advice = f"Did you mean “{close[0]}”?" if close else f"Try {', '.join(known)}."
            raise InputError(f"There is no {noun} “{name}”. {advice}")


def _step(written: Plain, scene: Plain, symbols: Symbols) -> Step:
    _require_known(written, STEP_KEYS, "key")
    paragraphs = re.split(r"\n\s*\n", _value(written, "text", "").strip())
    goal: Plain = _value(written, "goal", {})
    given: Plain = {key: _line(written, key) for key in TEXT_KEYS}
    given |= {key: _lines(written, key) for key in LIST_KEYS if key in written}
    return Step(
        text="\n".join(" ".join(paragraph.split()) for paragraph in paragraphs),
        fixed_points=_value(written, "fixed_points", False),
        goal=tuple(_condition(measure, wanted) for measure, wanted in goal.items()),
        symbols=tuple((dict(symbols) | dict(_symbols(written))).items()),
        setup=laid_over(scene, _value(written, "scene", {})),
        solution=_value(written, "solution", {}),
        **given,
    )


def _condition(measure: str, wanted: Any) -> Condition:
    if isinstance(wanted, str):
        return Condition(measure, wanted)
    bounds = wanted if isinstance(wanted, list) else [wanted, wanted]
    are_numbers = all(type(bound) in (int, float) and not math.isnan(bound) for bound in bounds)
    if len(bounds) != 2 or not are_numbers:
        raise InputError(f"“goal.{measure}” must be a number, [least, most] or a name in quotes.")
    return Condition(measure, (float(bounds[0]), float(bounds[1])))


def _symbols(table: Plain) -> Symbols:
    written: Plain = _value(table, "symbols", {})
    if len(written) > MAX_SYMBOLS:
        raise InputError(f"“symbols” lists more than {MAX_SYMBOLS}.")
    symbols = []
    for name in written:
        with _within(f"“symbols.{name}”"):
            keys: Plain = _value(written, name, {})
            _require_known(keys, ("means", "colour", "lights", "numbers"), "key")
            colour = _line(keys, "colour") or "ink"
            numbers = _lines(keys, "numbers")
            symbols.append(
                (name, Symbol(_line(keys, "means"), colour, _line(keys, "lights"), numbers))
            )
    return tuple(symbols)


def require_sound(lesson: Lesson) -> None:
    """Check what takes time: that each scene can be made, and that all that is named exists."""
    for number, step in enumerate(lesson.steps, 1):
        with _within(f"Step {number}"):
            require_sound_step(step)


def require_sound_step(step: Step) -> None:
    with _within("“scene”"):
        scene = step.scene()
    with _within("“solution”"):
        solved = step.solved() if step.solution else scene
    with _within("“panels”"):
        _require_known(step.panels, vocabulary.PANELS, "panel")
        if not 1 <= len(set(step.panels)) == len(step.panels) <= vocabulary.MOST_PANELS:
            raise InputError(f"Name from 1 to {vocabulary.MOST_PANELS} different panels.")
    with _within("“controls”"):
        controls = {*vocabulary.control_names(scene), *vocabulary.control_names(solved)}
        _require_known(step.controls, controls, "control")
    with _within("“kernels”"):
        _require_known(step.kernels, KERNELS, "kernel")
    measures = measure_names(scene)
    with _within("“goal”"):
        _require_known((condition.measure for condition in step.goal), measures, "measure")
        for condition in step.goal:
            _require_reachable(condition, scene)
        if step.goal and not step.task:
            raise InputError("A goal needs a “task” that says what to do.")
    with _within("“touch”"):
        _require_object(step.touch, step, scene)
    for key, text in step.texts.items():
        with _within(f"“{key}”"):
            for piece in step.pieces(text):
                if isinstance(piece, Maths):
                    require_typesettable(piece)
                elif isinstance(piece, Number):
                    _require_known([piece.measure], measures, "measure")
    for name, symbol in step.used_symbols.items():
        with _within(f"“symbols.{name}”"):
            colours = (*vocabulary.COLOURS, *vocabulary.class_objects(scene))
            _require_known([symbol.colour], colours, "colour")
            _require_known(symbol.numbers, measures, "measure")
            _require_object(symbol.lights, step, scene)


def _require_reachable(condition: Condition, scene: Scene) -> None:
    names = possible_names(condition.measure, scene)
    if not isinstance(condition.wanted, str) and condition.wanted[0] > condition.wanted[1]:
        raise InputError(f"The least {condition.measure} is more than the most.")
    if isinstance(condition.wanted, str) and names:
        _require_known([condition.wanted], names, condition.measure)
    elif isinstance(condition.wanted, str):
        raise InputError(f"{condition.measure} is a number, so it takes no quotes.")
    elif names:
        raise InputError(f"{condition.measure} is a name in quotes: try {', '.join(names)}.")


def _require_object(name: str, step: Step, scene: Scene) -> None:
    if name and not vocabulary.is_object(name, scene):
        _require_known([name], (*vocabulary.OBJECTS, *step.panels, *step.controls), "object")
