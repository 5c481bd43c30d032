"""One folder of data for each league: its facts and teams, its format, and what was fitted to it."""
