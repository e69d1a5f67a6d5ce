"""Choosing the kernel and the method, and pinning them."""

from dataclasses import replace

from kernelviz.errors import InputError
from kernelviz.maths.kernels import as_kernel
from kernelviz.maths.methods import Method, Task, as_method
from kernelviz.scene import steering
from kernelviz.scene.edits.shown import set_options
from kernelviz.scene.limits import MAX_PINNED
from kernelviz.scene.scene import Scene, Setting

USUAL_METHODS: dict[Task, str] = {
    "classification": "centroid",
    "regression": "ridge_regression",
    "unsupervised": "one_class",
}


def use(scene: Scene, setting: Setting) -> Scene:
    """A regression is drawn against its target, so it may need another view."""
    changed = replace(scene, kernel=setting.kernel, method=setting.method)
    if not setting.method.has_kernel:
        changed = set_options(changed, kernel_layer=False)
    return changed if changed.frame.axes == scene.frame.axes else steering.for_task(changed)


def use_text(scene: Scene, kernel: str | None, method: str | None) -> Scene:
    """Take whichever text forms are given."""
    setting = Setting(
        scene.kernel if kernel is None else as_kernel(kernel),
        scene.method if method is None else as_method(method),
    )
    return use(scene, setting)


def usual_method(task: Task) -> Method:
    return as_method(USUAL_METHODS[task])


def pin(scene: Scene) -> Scene:
    if len(scene.pinned) == MAX_PINNED:
        raise InputError(f"At most {MAX_PINNED} models can be pinned: unpin one first.")
    if scene.setting in scene.pinned:
        raise InputError("This model is pinned already: change its kernel or method first.")
    return replace(scene, pinned=(*scene.pinned, scene.setting))


def unpin(scene: Scene, setting: Setting) -> Scene:
    return replace(scene, pinned=tuple(other for other in scene.pinned if other != setting))


def own_setting(scene: Scene) -> Setting | None:
    """The one, shown or pinned, whose method is a model that the user has fitted."""
    return next((s for s in (scene.setting, *scene.pinned) if not s.method.has_kernel), None)


def with_own_model_pinned(scene: Scene) -> Scene:
    """Before another method is chosen, so that it can be compared with that and chosen again."""
    if scene.method.has_kernel or any(not each.method.has_kernel for each in scene.pinned):
        return scene
    return pin(scene)


def without_own_model(scene: Scene) -> Scene:
    """With the usual method in place of a model that the user has fitted, which suits only the data
    that it came with, and which no file may hold."""
    if own_setting(scene) is None:
        return scene
    pinned = tuple(setting for setting in scene.pinned if setting.method.has_kernel)
    method = scene.method if scene.method.has_kernel else usual_method(scene.method.task)
    return replace(scene, method=method, pinned=pinned)
