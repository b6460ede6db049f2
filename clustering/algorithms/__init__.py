"""One folder for each algorithm. Start with its `algorithm.py`: the steps, the result and the book's loop."""
