"""Compiled geometry that the algorithms share."""
