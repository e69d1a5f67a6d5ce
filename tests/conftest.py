import gc
import json
import os
from uuid import uuid4

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import pytest


def pytest_addoption(parser):
    parser.addoption("--actions", type=int, default=400, help="length of the random-action test")
    parser.addoption("--seed", type=int, default=0, help="seed of the random-action test")


@pytest.fixture(scope="session")
def qapp():
    """Started as the program starts it, so that there is a font on every system."""
    from kernelviz.drawing.theme import application

    return application()


@pytest.fixture(autouse=True)
def own_settings(tmp_path_factory, monkeypatch):
    """No test, and no process that one starts, touches the user's settings or recovery copies."""
    monkeypatch.setenv("KERNELVIZ_HOME", str(tmp_path_factory.getbasetemp() / uuid4().hex))


@pytest.fixture
def fit(capsys):
    """Runs `kernelviz fit`, and returns what it prints."""
    from kernelviz.cli import main

    def run(*words):
        assert main(["fit", *map(str, words)]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def open_app(qtbot, tmp_path, monkeypatch):
    """Opens real windows, and checks that none met an unexpected error or left a thread."""
    from kernelviz.app.launch import sharing_with_workers
    from tests.driver import Driver

    drivers = []

    def open_one(*arguments, **options):
        drivers.append(Driver(qtbot, tmp_path, monkeypatch, *arguments, **options))
        return drivers[-1]

    with sharing_with_workers():
        yield open_one
        for driver in drivers:
            driver.window.shut_down()
            assert driver.window.scheduler.close(seconds=20)
            driver.window.hide()
            driver.window.deleteLater()
        gc.collect(1)
    assert [error for driver in drivers for error in driver.errors] == []


@pytest.fixture
def app(open_app):
    return open_app()
