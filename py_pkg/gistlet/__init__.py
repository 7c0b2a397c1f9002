"""The web's Summarizer API, summaries of long texts and conversation memory, all on the device."""

from gistlet.errors import GistletError, NotSupportedError, OperationError, QuotaExceededError
from gistlet.explain import explain
from gistlet.long import Progress, summarize_long, summarize_long_streaming
from gistlet.memory import ConversationMemory
from gistlet.summarizer import Summarizer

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
