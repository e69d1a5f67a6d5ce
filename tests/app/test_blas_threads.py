"""Workers keep to one BLAS thread, or their products fight the window for the cores."""

import os
import subprocess
import sys

TWO_JOBS = """
import sys
from types import ModuleType
from threadpoolctl import threadpool_info
from kernelviz.analysis.request import Lane
from kernelviz.drawing.theme import application
from kernelviz.workbench.scheduler import FileCall, Scheduler, Task

def run_a_job(lane):
    done = []
    task = Task(scheduler)
    task.submit(type("Call", (FileCall,), {"lane": lane})(int), done.append)
    while not done:
        app.processEvents()

app = application()
scheduler = Scheduler()
sys.modules["scipy.linalg"] = ModuleType("as it is when another thread has begun to import it")
run_a_job(Lane.SAVE)
del sys.modules["scipy.linalg"]
import scipy.linalg
run_a_job(Lane.OPEN)
print(max((each["num_threads"] for each in threadpool_info()), default=1))
scheduler.close(seconds=10)
"""


def test_scipy_is_limited_too_whenever_it_is_loaded_and_whichever_lane_runs_next():
    two = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    command = [sys.executable, "-c", TWO_JOBS]
    assert subprocess.check_output(command, env=two, text=True, timeout=120).strip() == "1"
