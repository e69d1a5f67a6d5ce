"""The window: its panels, menus and workers."""
