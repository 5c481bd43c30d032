"""The chance of each final score of a game."""
