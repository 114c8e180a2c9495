"""Encoder taggers."""
