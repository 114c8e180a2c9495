"""Choosing demonstrations, for every few-shot method."""
