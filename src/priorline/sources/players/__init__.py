"""Box scores, injury lists and line-ups from the services that a league's feeds.toml names."""

from priorline.sources.players.current import current_players

__all__ = ["current_players"]
