"""Standings, tiebreaks and the simulation of a season."""
