"""The dockable panels, a file each."""
