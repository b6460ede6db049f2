"""Practice: questions for the player's predict mode, and exercises to work on paper."""
