"""Sequence-to-sequence template ranking."""
