"""What the panels of a window share: the document, the background work and common widgets."""
