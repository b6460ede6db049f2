"""What users take away from a run: their rows, a summary, and the code that repeats it."""
