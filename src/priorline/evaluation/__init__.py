"""Backtests, scoring rules and studies."""
