"""The formulas that a figure shows. It learns which they are by painting."""

from kernelviz.analysis.typeset import TypesetRequest, typeset
from kernelviz.drawing.feed import Feed
from kernelviz.scene.scene import Scene

KEPT = 100  # formulas, so that one that comes back shows at once


class Formulas:
    def __init__(self, may_wait: bool) -> None:
        """`may_wait` is for an export. On screen a formula is blank until a worker has set it."""
        self._may_wait = may_wait
        self._svgs: dict[str, str] = {}
        self._missing: set[str] = set()
        self.feed = Feed(self._request, is_minor=True)

    @property
    def is_complete(self) -> bool:
        return not self._missing

    def begin_paint(self) -> None:
        self._missing.clear()
        if self.feed.result:
            self._svgs = dict(list(self._svgs.items())[-KEPT:]) | self.feed.result.value

    def svg_of(self, latex: str) -> str | None:
        if self._may_wait:
            return typeset(latex)
        if latex not in self._svgs:
            self._missing.add(latex)
        return self._svgs.get(latex)

    def _request(self, scene: Scene) -> TypesetRequest | None:
        return TypesetRequest(frozenset(self._missing)) if self._missing else None
