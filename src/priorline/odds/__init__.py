"""Prices, and the chances that they imply."""
