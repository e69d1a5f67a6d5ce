"""The built-in lessons, in their order."""

from dataclasses import replace
from functools import cache
from itertools import chain

from kernelviz.errors import InputError
from kernelviz.files.lessons.lesson import Lesson
from kernelviz.files.lessons.reading import parse_lesson
from kernelviz.files.resources import RESOURCES
from kernelviz.files.suffixes import LESSON_SUFFIX

PARTS = (
    ("why-kernels", "angle", "inner-products", "pythagoras", "cauchy-schwarz"),
    ("gram", "centroid", "dual", "kernel-trick", "mercer"),
    ("svm", "slack", "perceptron", "probabilities"),
    ("overfitting", "gp", "kernel-pca", "many-columns"),
)
LESSONS = tuple(chain(*PARTS))


@cache
def lesson(name: str) -> Lesson:
    if name not in LESSONS:
        raise InputError(f"There is no lesson {name!r}: try {', '.join(LESSONS)}.")
    text = (RESOURCES / "lessons" / f"{name}{LESSON_SUFFIX}").read_text(encoding="utf-8")
    return replace(parse_lesson(text), name=name)


def lesson_after(current: Lesson) -> Lesson | None:
    later = LESSONS[LESSONS.index(current.name) + 1 :] if current.name else ()
    return lesson(later[0]) if later else None
