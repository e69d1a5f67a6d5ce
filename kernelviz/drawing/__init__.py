"""Figures: they draw scenes and results, emit intents, and export."""

import PySide6.QtCore  # noqa: F401  (pyqtgraph takes whichever Qt binding was imported first)
