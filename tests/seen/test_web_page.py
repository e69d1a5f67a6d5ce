"""The exported HTML page, in a real browser."""

import html
import json
import os
import re
import shutil
import subprocess

import numpy as np
import pytest

from tests.seen import checks
from tests.seen.page import tint_of
from tests.seen.scenes import COLOURS, THREE
from tests.seen.truth import fitted

BROWSER = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking"
FLAGS += " --disable-component-update --disable-sync --virtual-time-budget=20000 --dump-dom"
MARKUP = '</title><script>document.title = "ran"</script><img src="x"> & $title'

# It is added to the page, works the controls, and writes down what is to be seen after each.
VISITOR = """<script>
addEventListener("load", async () => {
  const find = (name) => document.querySelector(name);
  const seen = [];
  function look() {
    const shown = [...document.images].filter((image) => image.checkVisibility());
    const canvas = new OffscreenCanvas(800, 600).getContext("2d");
    canvas.drawImage(shown[0], 0, 0, 800, 600);
    const colours = PIXELS.map(([x, y]) => [...canvas.getImageData(x, y, 1, 1).data].slice(0, 3));
    seen.push({ label: find("output").innerText, shown: shown.length, colours });
  }
  look();
  find("input").value = 2;
  find("input").dispatchEvent(new Event("input"));
  look();
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "PageUp", bubbles: true }));
  look();
  find("button").click();
  await new Promise((resolve) => setTimeout(resolve, 5000));
  look();
  const report = { seen, title: document.title, images: document.images.length };
  document.body.innerHTML = "<pre></pre>";
  find("pre").textContent = JSON.stringify(report);
});
</script>"""


def visit(page, pixels):
    visitor = VISITOR.replace("PIXELS", json.dumps(pixels.astype(int).tolist()))
    page.write_text(page.read_text("utf-8").replace("</body>", visitor + "</body>"), "utf-8")
    command = [BROWSER, *FLAGS.split(), f"--user-data-dir={page.parent / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")  # it does not start as root otherwise
    # Whatever its profile, it keeps crash reports and a cache under the user's home.
    homes = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_CACHE_HOME"), str(page.parent))
    command.append(page.as_uri())
    done = subprocess.run(
        command, env=os.environ | homes, capture_output=True, timeout=180, check=True
    )
    return json.loads(html.unescape(re.search("<pre>(.*)</pre>", done.stdout.decode())[1]))


@pytest.mark.skipif(BROWSER is None, reason="needs Chromium")
def test_the_slider_the_keys_and_play_show_each_value_s_regions(render, export):
    plot = render(THREE, "regions", "--title", MARKUP).plot
    pixels = plot.lattice(step=25)
    flags = ("--sweep", "gamma=0.1:10", "--frames", "3", "--title", MARKUP)
    report = visit(export(THREE, "regions", "f.html", *flags), pixels)
    assert report["title"] == MARKUP and report["images"] == 3
    for look, gamma in zip(report["seen"], (0.1, 10, 1, 10), strict=True):
        assert look["label"] == f"γ = {gamma}" and look["shown"] == 1
        model = fitted(THREE.but(kernel=f"rbf(gamma={gamma})"))
        around = checks.classes_around(plot, model.predict, pixels)
        is_clear = (around == around[0]).all(axis=0)
        tints = tint_of(np.array(look["colours"], float), COLOURS)
        assert np.mean(tints[is_clear] == around[0, is_clear]) > 0.93


def test_the_page_refers_to_no_other_file(export):
    page = export(THREE, "regions", "f.html", "--sweep", "gamma", "--frames", "2").read_text(
        "utf-8"
    )
    addresses = re.findall(r"(?:src|href)=\"(.{15})|url\(|@import", page)
    assert addresses == 2 * ["data:image/webp"]
