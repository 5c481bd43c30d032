"""The record model: a Beta prior on each team's win rate, updated by wins and losses."""
