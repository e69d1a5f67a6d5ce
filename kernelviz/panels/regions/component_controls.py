"""The controls of a projection's components."""

from PySide6.QtWidgets import QWidget

from kernelviz.scene.scene import Scene
from kernelviz.workbench.panel import Panel
from kernelviz.workbench.widgets import row


def _components(scene: Scene) -> list[tuple[int, str]]:
    return [(j, f"Component {j + 1}") for j in range(scene.method.components)]


def component_controls(panel: Panel) -> QWidget:
    controls = row(panel.option_choice("Component", "component", _components), None)
    return panel.only_if(lambda scene: scene.method.components, controls)
