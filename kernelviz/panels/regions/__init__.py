"""The canvas: the points, with the decision regions or the curve."""
