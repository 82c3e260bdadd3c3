"""Readings as formulas of first-order logic: `formulas` is the way in."""
