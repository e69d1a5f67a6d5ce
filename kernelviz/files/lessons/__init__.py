"""Lessons and lectures: one TOML format for the built-in course and for users' own."""

from kernelviz.files.lessons.course import LESSONS, lesson
from kernelviz.files.lessons.lesson import SUFFIX, Lesson, Step
from kernelviz.files.lessons.reading import load_lesson

__all__ = ["LESSONS", "SUFFIX", "Lesson", "Step", "lesson", "load_lesson"]
