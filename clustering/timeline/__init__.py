"""What the player plays: frames and drawing primitives. Nothing here knows an algorithm."""
