"""Measures the quality of summaries on public data sets."""
