"""The one exception that users meet."""


class InputError(ValueError):
    """Something the user gave cannot be used. The message is one sentence naming the cause."""
