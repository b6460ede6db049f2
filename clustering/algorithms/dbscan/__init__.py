"""DBSCAN, and help with choosing its eps."""
