"""Bridges to other libraries. Each imports its library only on use."""
