"""The page that made a call, as a method sees it."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol

from gistlet.errors import GistletError

Json = Any


class PageError(GistletError):
    """One of the page's functions threw. If this ends the call, the page gets its own error back."""

    def __init__(self, message: str, ask_id: int) -> None:
        super().__init__(message)
        self.ask_id = ask_id


class Caller(Protocol):
    def emit(self, value: Json) -> None:
        """Send an event ahead of the result."""

    async def ask(self, name: str, args: Json) -> Json:
        """Call one of the functions that the page supplied with this call. Raises PageError."""


Method = Callable[[dict[str, Json], Caller], Awaitable[Json]]
