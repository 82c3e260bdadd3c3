"""Compr rules: Kraus diagrams, closed forms, laws, Fuzz and Phaser."""
