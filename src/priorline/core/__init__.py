"""What every layer shares: the tables, leagues, what was known when, and prices."""
