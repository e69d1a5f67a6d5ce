"""Twelve points in two classes, for tests to write in one form or another."""

import io
import zipfile

import numpy as np
import scipy.io

from kernelviz.files.sources import OpenOptions, open_source

U = [0.5 + 0.25 * n + 3 * (n % 2) for n in range(12)]
V = [1.125 + (n * n % 7) / 4 + 2 * (n % 2) for n in range(12)]
CODES = [n % 2 for n in range(12)]
NAMES = ["pq"[code] for code in CODES]
POINTS = [list(point) for point in zip(U, V, strict=True)]
X = np.array(POINTS)


def lines(*columns, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in zip(*columns, strict=True))


def csv(**columns):
    return ",".join(columns) + "\n" + lines(*columns.values())


def written(save, *arguments, **options):
    file = io.BytesIO()
    save(file, *arguments, **options)
    return file.getvalue()


def mat(compress=False, **variables):
    return written(scipy.io.savemat, variables, do_compression=compress)


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()


def saved(folder, content, name="table"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


def opened(path, **options):
    return open_source(str(path), OpenOptions(**options))


def labels_of(source):
    scene = source.scene
    return [scene.classes[code].name for code in scene.records.labels]


def assert_is_the_sample(source, names=NAMES):
    assert source.scene.problem.rows.tolist() == POINTS
    assert labels_of(source) == list(map(str, names))
    assert source.skipped_rows == 0
