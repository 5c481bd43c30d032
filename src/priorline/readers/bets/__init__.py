"""Bets in words: one at a time, in a book's list, and in a bettor's history."""
