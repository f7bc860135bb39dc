"""The errors that front ends show as one line."""


class InputError(ValueError):
    """Bad input. The message names the value, the cause and the fix."""


class ModelError(RuntimeError):
    """A model cannot be found or read. The message says what to do."""
