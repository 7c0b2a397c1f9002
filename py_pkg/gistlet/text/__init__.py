"""Reads text as people paste it into clean sentences and words. No model is involved."""
