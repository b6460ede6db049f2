"""Help with choosing the settings of an algorithm."""
