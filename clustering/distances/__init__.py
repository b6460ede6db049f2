"""Metrics, and the searches for neighbours and centres that the algorithms share."""
