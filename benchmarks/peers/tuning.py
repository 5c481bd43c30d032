"""Each peer's parameters, by the log loss of its forecasts before the scored seasons."""

import importlib
import json
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import numpy as np
import polars as pl

from peers.games import Games, losses

FIRST_SCORED = 2016
TUNED = Path(__file__).with_name("tuned.json")
REACH = np.log(30)  # how far a parameter may move from its start, either way


class Peer(NamedTuple):
    """A module with `start` and `chances`. With `by_margins`, its `margin_loss` is tuned on as well."""

    title: str
    module: str
    by_margins: bool = False

    def load(self) -> ModuleType:
        return importlib.import_module(f"peers.{self.module}")


PEERS = {
    "kickscore": Peer("kickscore's model tuned on margins", "gaussian_process", by_margins=True),
    "kickscore_by_wins": Peer("kickscore's model tuned on wins", "gaussian_process"),
    "elo": Peer("Elo", "elo"),
    "bradley_terry": Peer("recency-weighted Bradley-Terry", "bradley_terry"),
    "trueskill": Peer("TrueSkillThroughTime", "trueskill"),
}


def tuned(name: str, league: str) -> dict[str, float]:
    return json.loads(TUNED.read_text("utf-8"))[name][league]


def tune(peer: Peer, results: pl.DataFrame) -> dict[str, float]:
    from scipy.optimize import minimize  # here, to keep it out of the peers' measured memory

    model, games = peer.load(), Games.of(results.filter(pl.col("season") < FIRST_SCORED))
    start = model.start(unit=games.margin.std())

    def values(moves: np.ndarray) -> dict[str, float]:
        factors = np.exp(REACH * np.tanh(moves / REACH))
        return {name: start[name] * factor for name, factor in zip(start, factors, strict=True)}

    def loss(moves: np.ndarray) -> float:
        # The first season only warms the ratings up.
        wins = losses(games, model.chances(games, **values(moves)), games.season[0] + 1).sum()
        return wins + (model.margin_loss(games, **values(moves)) if peer.by_margins else 0)

    best = minimize(loss, np.zeros(len(start)), method="L-BFGS-B", options={"ftol": 1e-6, "eps": 1e-5})
    if not best.success:
        raise RuntimeError(f"Tuning {peer.title} failed: {best.message}")
    return {name: float(f"{value:.4g}") for name, value in values(best.x).items()}
