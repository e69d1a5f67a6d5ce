"""The three kernels that are shown side by side."""

from kernelviz.maths.kernels import RBF, Kernel, Linear, Polynomial


def trio(kernel: Kernel) -> tuple[Kernel, ...]:
    """Linear, polynomial and RBF, with `kernel` in its place if it is one of them."""
    return tuple(
        kernel if isinstance(kernel, kind) else kind() for kind in (Linear, Polynomial, RBF)
    )
