"""Compressing a photo: reading it, finding a palette with k-means, and repainting it."""
