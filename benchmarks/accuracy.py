"""Log loss from scores alone, beside peers tuned on earlier seasons. Every forecast is from its morning."""

from collections.abc import Iterator

import polars as pl
from harness import Row, results_of, skipped
from peers.games import Games, home_chances, losses
from peers.tuning import FIRST_SCORED, PEERS, tuned

import priorline
from priorline.core.league import MAJOR_LEAGUES
from priorline.evaluation.scoring import mean_of


def measure() -> Iterator[Row]:
    models = {}
    for name, peer in PEERS.items():
        try:
            models[name] = peer.load()
        except ModuleNotFoundError as error:
            yield skipped(error)

    for league in MAJOR_LEAGUES:
        results = results_of(league)
        games = Games.of(results)
        early = priorline.fit_parameters(results.filter(pl.col("season") < FIRST_SCORED), inputs="scores")
        ours, frozen = (
            losses(games, home_chances(results, forecasts), FIRST_SCORED)
            for params in (None, early)
            for forecasts in [
                priorline.backtest(results, first=FIRST_SCORED, games=True, inputs="scores", params=params)
            ]
        )
        yield Row(
            f"{league.upper()} log loss on {len(ours):,} games",
            f"{ours.mean():.4f} ({frozen.mean():.4f} if fitted only once, like the peers)",
        )
        for name, model in models.items():
            theirs = losses(games, model.chances(games, **tuned(name, league)), FIRST_SCORED)
            gap, error = mean_of(ours - theirs)
            measured = f"{gap:+.4f} ± {error:.4f} (theirs {theirs.mean():.4f})"
            yield Row(f"{league.upper()} log loss less that of {PEERS[name].title}", measured, "< 0", gap < 0)
