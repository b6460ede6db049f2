"""k-means, and the starts that other algorithms share with it."""
