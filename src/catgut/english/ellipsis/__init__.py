"""Ellipsis in English: where a phrase may be missing, and what is copied into its place."""
