"""One prediction, term by term."""
