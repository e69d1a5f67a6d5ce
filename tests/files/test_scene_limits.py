"""Scene files whose numbers are each valid, and extreme together."""

import json
import random

import pytest

from kernelviz.cli import main
from kernelviz.files.scene_file import dumps
from kernelviz.files.sources import OpenOptions, open_source

SIZES = [1e-320, 1e-160, 1e-100, 1e-39, 1, 1, 1, 1, 1, 1e39, 1e100, 1e103]
MODELS = [
    ("cloud", "centroid", "rbf"),
    ("cloud", "ridge", "poly"),
    ("cloud", "pca", "linear"),
    ("noisy-sine", "gp", "rbf"),
]
PANELS = ["regions", "explain", "gram", "dual", "features", "model"]


def saved_scene(example="cloud", method="centroid", kernel="rbf"):
    options = OpenOptions(method=method, kernel=kernel)
    return json.loads(dumps(open_source(f"example:{example}", options).scene))


def status_of(saved, command, tmp_path, capsys):
    """Runs `fit` or renders a panel, and checks that the outcome is whole or one sentence."""
    path = tmp_path / "scene.kviz"
    path.write_text(json.dumps(saved))
    drawing = ["--panel", command, "--size", "320x240", "-o", str(tmp_path / "out.png")]
    status = main(["fit", str(path)] if command == "fit" else ["render", str(path), *drawing])
    out, err = capsys.readouterr()
    assert (status, len(err.splitlines())) in ((0, 0), (2, 1))
    assert "NaN" not in out and "Infinity" not in out
    return status


@pytest.mark.parametrize("command", ["fit", "regions"])
def test_a_spread_that_overflows_the_points_is_refused(command, tmp_path, capsys):
    saved = saved_scene()
    saved["scaling"]["columns"] = {"x₁": {"spread": 1e-320}}
    assert status_of(saved, command, tmp_path, capsys) == 2


def test_extreme_scalings_views_probes_and_options(tmp_path, capsys):
    choice = random.Random(0).choice
    statuses = []
    for _ in range(80):
        saved = saved_scene(*choice(MODELS))
        spreads = [choice(SIZES), choice(SIZES)]
        centres = [choice([0, choice(SIZES)]), choice([0, -choice(SIZES)])]
        for name, centre, spread in zip(saved["roles"]["inputs"], centres, spreads, strict=True):
            saved["scaling"]["columns"][name] = {"centre": centre, "spread": spread}
        saved["probe"] = [choice(SIZES), -choice(SIZES)]
        wide, tall = choice(SIZES[2:-1]), choice(SIZES[2:-1])
        saved["view"] = {"left": -wide, "right": wide, "bottom": -tall, "top": tall}
        saved["options"] |= {name: choice(SIZES) for name in ("lift", "turn", "tilt")}
        saved["options"] |= {"kernel_layer": True, "component": choice([0, -99, 2**31 - 1])}
        for command in ("fit", "regions", choice(PANELS[1:])):
            statuses.append(status_of(saved, command, tmp_path, capsys))
    assert statuses.count(0) > 40 and statuses.count(2) > 40


def test_extreme_vectors(tmp_path, capsys):
    choice = random.Random(0).choice
    statuses = []
    for _ in range(150):
        saved = saved_scene()
        x, y, a, b = (choice([*SIZES, *[1e-39, 1e39] * 4]) for _ in range(4))
        saved["vectors"] |= {
            "x": [x, choice([0, x, 1e-320])],
            "y": [y, choice([0, -y])],
            "matrix": [[a, 0], [0, b]],
            "product": choice(["dot", "matrix", "kernel"]),
            "construction": choice(
                ["angle", "projection", "pythagoras", "cauchy-schwarz", "two-ways", "glow"]
            ),
        }
        statuses.append(status_of(saved, "vectors", tmp_path, capsys))
    assert statuses.count(0) > 20 and statuses.count(2) > 20
