"""What an algorithm's `page.py` says about it, and the parts that several of them share."""
