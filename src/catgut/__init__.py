"""Meaning as string diagrams."""
