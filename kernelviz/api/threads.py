"""How many threads a scene's linear algebra should use."""

from contextlib import AbstractContextManager, nullcontext

from threadpoolctl import threadpool_limits

from kernelviz.scene.scene import Scene


def suitable_threads(scene: Scene) -> AbstractContextManager[object]:
    """Many columns make many small matrix products, which threads slow down on a busy machine."""
    return nullcontext() if scene.frame.is_whole else threadpool_limits(1, user_api="blas")
