"""The one error that is the user's to fix."""


class InputError(ValueError):
    """A file, message or option is unusable. The text is one line that names the cause."""
