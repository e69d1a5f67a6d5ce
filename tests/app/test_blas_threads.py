"""Workers keep to one BLAS thread, or their products fight the window for the cores."""

import os
import subprocess
import sys

WHILE_SCIPY_LOADS = """
import sys
from types import ModuleType, SimpleNamespace
from threadpoolctl import threadpool_info
from kernelviz.workbench.worker import Worker

worker = SimpleNamespace(_limited=None)
sys.modules["scipy.linalg"] = ModuleType("as it is when another thread has begun to import it")
Worker._use_one_blas_thread(worker)
del sys.modules["scipy.linalg"]
import scipy.linalg
Worker._use_one_blas_thread(worker)
print(max((each["num_threads"] for each in threadpool_info()), default=1))
"""


def test_scipy_is_limited_though_a_job_began_in_the_middle_of_its_import():
    two = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    command = [sys.executable, "-c", WHILE_SCIPY_LOADS]
    assert subprocess.check_output(command, env=two, text=True).strip() == "1"
