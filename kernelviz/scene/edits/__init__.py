"""Pure edits: each takes a Scene and returns a new one. Mouse, keyboard and table share them."""

from kernelviz.scene.edits.classes import (
    restyle,
    with_class,
    with_classes,
    with_more_classes,
    with_renamed_classes,
)
from kernelviz.scene.edits.data import use_roles, with_data, with_dataset, with_points
from kernelviz.scene.edits.models import (
    USUAL_METHODS,
    own_setting,
    pin,
    unpin,
    use,
    use_text,
    usual_method,
    with_own_model_pinned,
    without_own_model,
)
from kernelviz.scene.edits.points import add, clear, delete, move, relabel, set_values
from kernelviz.scene.edits.scale import hold_out, rescale, with_held_out
from kernelviz.scene.edits.shown import fit_view, set_options, set_vectors

__all__ = [
    "USUAL_METHODS",
    "add",
    "clear",
    "delete",
    "fit_view",
    "hold_out",
    "move",
    "own_setting",
    "pin",
    "relabel",
    "rescale",
    "restyle",
    "set_options",
    "set_values",
    "set_vectors",
    "unpin",
    "use",
    "use_roles",
    "use_text",
    "usual_method",
    "with_class",
    "with_classes",
    "with_data",
    "with_dataset",
    "with_held_out",
    "with_more_classes",
    "with_own_model_pinned",
    "with_points",
    "with_renamed_classes",
    "without_own_model",
]
