"""From a frozen request to its results. The window's workers and `render` run the same ones."""
