"""What is in a scene file: writing it, reading it, and bringing older versions up to date."""

FORMAT = "kernelviz scene"
VERSION = 2
