"""AGNES: agglomerative clustering."""
