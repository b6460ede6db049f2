"""What users take away from a run: their rows, a summary, the code that repeats it, and pictures."""
