"""The web's Summarizer API, summaries of long texts and conversation memory, all on the device."""

from typing import TYPE_CHECKING

from gistlet.errors import GistletError, NotSupportedError, OperationError, QuotaExceededError
from gistlet.explain import explain
from gistlet.long import Progress, summarize_long, summarize_long_streaming
from gistlet.summarizer import Summarizer

if TYPE_CHECKING:
    from gistlet.memory import ConversationMemory

__all__ = [
    "ConversationMemory",
    "GistletError",
    "NotSupportedError",
    "OperationError",
    "Progress",
    "QuotaExceededError",
    "Summarizer",
    "explain",
    "summarize_long",
    "summarize_long_streaming",
]


def __getattr__(name: str) -> object:
    """Conversation memory loads on first use, since most pages start Python only to summarize."""
    if name != "ConversationMemory":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from gistlet.memory import ConversationMemory

    return ConversationMemory
