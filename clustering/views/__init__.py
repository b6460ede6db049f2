"""Steps become a timeline of things to draw. One file per family of algorithms."""
