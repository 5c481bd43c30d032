import pytest
from market.world import Seer, world


@pytest.fixture
def seen(monkeypatch):
    """The simulated games. Bets on them are judged by a model that nearly knows their truth."""

    def seen(close_error=0.0, prior_share=0.0, **forecast_columns):
        games, truth = world(close_error)
        truth = truth.with_columns(**forecast_columns)
        monkeypatch.setattr(
            "priorline.api.replay.build_forecaster", lambda snapshot, _: Seer(snapshot, truth, prior_share)
        )
        monkeypatch.setattr(
            "priorline.api.base.build_forecaster", lambda snapshot, _: Seer(snapshot, truth, prior_share)
        )
        return games

    return seen
