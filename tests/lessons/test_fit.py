import pytest

from kernelviz.files.lessons import LESSONS


@pytest.mark.parametrize("name", LESSONS)
def test_each_lesson_can_be_fitted_from_the_command_line(fit, name):
    assert fit(f"lesson:{name}")["points"] > 0
