"""k-modes and k-prototypes."""
