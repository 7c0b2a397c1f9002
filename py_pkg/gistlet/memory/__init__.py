"""Keeps an endless chat inside its context window."""

from gistlet.memory.app_writer import SummaryRequest
from gistlet.memory.conversation import ConversationMemory, Update
from gistlet.memory.history import Summary

__all__ = ["ConversationMemory", "Summary", "SummaryRequest", "Update"]
