"""Errors that reach callers. In a page each becomes the DOMException of the same name."""


class GistletError(Exception):
    """Base of every error that Gistlet raises on purpose, apart from ValueError and TypeError."""


class NotSupportedError(GistletError):
    """The language, or the model's architecture, is not one that Gistlet handles."""


class OperationError(GistletError):
    """A model could not be fetched or started."""


class QuotaExceededError(GistletError):
    """The input is larger than the stated limit."""

    def __init__(self, message: str, *, requested: int, quota: int) -> None:
        super().__init__(message)
        self.requested = requested
        self.quota = quota
