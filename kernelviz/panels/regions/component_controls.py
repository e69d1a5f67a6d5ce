"""The controls of a projection's components."""

from PySide6.QtWidgets import QWidget

from kernelviz.scene import edits
from kernelviz.scene.scene import Scene
from kernelviz.workbench.panel import Panel
from kernelviz.workbench.widgets import row

ALL = None


def _entries(scene: Scene) -> list[tuple[int | None, str]]:
    each = [(j, f"Component {j + 1}") for j in range(scene.method.components)]
    return [(ALL, "All components"), *each]


def _chosen(scene: Scene) -> int | None:
    options = scene.options
    return ALL if options.component_grid else options.component % max(1, scene.method.components)


def _choose(scene: Scene, component: int | None) -> Scene:
    if component is ALL:
        return edits.set_options(scene, component_grid=True)
    return edits.set_options(scene, component_grid=False, component=component)


def component_controls(panel: Panel) -> QWidget:
    controls = row(panel.choice("Component", _entries, _chosen, _choose), None)
    return panel.only_if(lambda scene: scene.method.components, controls)
