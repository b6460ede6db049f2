"""The page on distances. It clusters nothing, but it is played step by step as the others are."""
