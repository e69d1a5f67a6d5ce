"""Lessons and lectures: one TOML format for the built-in course and for users' own."""

from kernelviz.files.lessons.course import LESSONS, lesson
from kernelviz.files.lessons.lesson import Lesson, Step
from kernelviz.files.lessons.reading import load_lesson

__all__ = ["LESSONS", "Lesson", "Step", "lesson", "load_lesson"]
