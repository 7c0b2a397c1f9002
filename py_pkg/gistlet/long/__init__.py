"""Texts of any length, by summary of summaries."""

from gistlet.long.recursion import MOST_CHARACTERS, Progress, summarize_long, summarize_long_streaming

__all__ = ["MOST_CHARACTERS", "Progress", "summarize_long", "summarize_long_streaming"]
