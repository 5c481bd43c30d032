"""From forecasts and prices to bets."""
