"""Scenes with options that a version 1 file cannot hold."""

from typing import NamedTuple

from kernelviz.files.scene_file import load_scene, save_scene
from kernelviz.scene import edits
from tests.seen.scenes import Scene


class WithOptions(NamedTuple):
    scene: Scene
    options: dict

    def write(self, path):
        opened = load_scene(self.scene.write(path))
        path.unlink()
        save_scene(edits.set_options(opened, **self.options), path)
        return path
