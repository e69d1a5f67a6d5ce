"""The endings of kernelviz's own files. A file with any other is taken for a table."""

SCENE_SUFFIX = ".kviz"
LESSON_SUFFIX = ".toml"
