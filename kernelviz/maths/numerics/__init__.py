"""How the formulas are computed quickly and without losing their digits."""
