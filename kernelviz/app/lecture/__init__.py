"""Writing a lecture or homework in the window, one view at a time."""
