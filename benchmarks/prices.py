"""How well bets are priced from the closing lines, from 2016: the figures of docs/price-accuracy.md.

python benchmarks/prices.py [PART...] [LEAGUE...] [--bins]

The parts are handicaps, calibration, exact_scores, soccer, futures and speed.
"""

import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np
import polars as pl
from harness import DATA, league_file
from scipy.special import log_expit, logit
from scipy.stats import poisson

import priorline
from priorline.core.bets import Selection
from priorline.core.league import MAJOR_LEAGUES
from priorline.core.schema import MARGIN, PLAYED
from priorline.evaluation.scoring import mean_of
from priorline.market.closing import closing_scores, market_chances, with_even_lines
from priorline.market.futures import MODEL_WEIGHT, WIDEST_GAP
from priorline.market.game_finder import can_tie
from priorline.market.implied_cover import implied_cover
from priorline.market.payoffs import chances, grades
from priorline.odds.margin import fair_chances
from priorline.scores.columns import GAMES_AT_ONCE, distribution_of
from priorline.scores.distribution import FinalScores

FIRST, FIRST_SOCCER, FIRST_FUTURES = 2016, 2018, 2006
FUTURES_RUNS = 5000
BINS = 10
LADDER = np.linspace(-1.5, 1.5, 13)  # alternate lines, in standard deviations from the mean
TEASER_POINTS = 6
HALF_LIFE_DAYS = 385  # penaltyblog's usual decay of 0.0018 a day


@cache
def model_of(league: str) -> priorline.Model:
    lines = DATA / "lines" / f"{league}.csv.gz"
    return priorline.fit(league_file(league), lines=lines if lines.exists() else None)


def lined_games(league: str) -> pl.DataFrame:
    games = model_of(league).snapshot.games.filter(PLAYED, pl.col("season") >= FIRST)
    return games.drop_nulls("total_line").filter(
        pl.any_horizontal(pl.col("home_moneyline", "home_spread").is_not_null())
    )


def closing_distributions(league: str) -> Iterator[tuple[dict, FinalScores]]:
    """Each game, with its scores centred on all of its closing prices."""
    model = model_of(league)
    ties = can_tie(model.snapshot.games, model.snapshot.league)
    for (season,), games in lined_games(league).group_by("season", maintain_order=True):
        table = model.forecaster.score_table(season)
        for part in games.iter_slices(GAMES_AT_ONCE):
            scores = closing_scores(part, table, with_even_lines(market_chances(part), table), ties)
            for number, game in enumerate(part.iter_rows(named=True)):
                yield game, scores.final_scores(number)


def with_error(values: np.ndarray) -> str:
    value, se = mean_of(values)
    return f"{value:+.4f} ({se:.4f})"


def handicaps(leagues: list[str]) -> None:
    print("league, games, distance from the book's chance, log loss above the book's")
    for league in (league for league in ("nhl", "mlb") if league in leagues):
        games = lined_games(league).filter(pl.col("home_spread").abs() == 1.5)
        games = games.with_columns(
            implied_cover(games, model_of(league).forecaster),
            book=pl.Series(fair_chances(games["home_spread_price"], games["away_spread_price"])[0]).fill_nan(
                None
            ),
            covered=MARGIN + pl.col("home_spread") > 0,
        )
        ours, book, covered = games.select("p_cover_implied", "book", "covered").drop_nulls().to_numpy().T
        loss = np.log(np.where(covered, book / ours, (1 - book) / (1 - ours)))
        print(f"{league}, {len(ours):,}, {np.abs(ours - book).mean():.4f}, {with_error(loss)}")


def ladder(values: np.ndarray, p: np.ndarray) -> list[float]:
    mean = values @ p
    return np.unique(np.floor(mean + LADDER * np.sqrt((values - mean) ** 2 @ p)) + 0.5).tolist()


def bets_on(game: dict, scores: FinalScores, league: str) -> dict[str, list[Selection]]:
    home, away, _, p = scores
    bets = {
        "alternate spreads": [Selection("spread", "home", -line) for line in ladder(home - away, p)],
        "alternate totals": [Selection("total", "over", line) for line in ladder(home + away, p)],
        "team totals": [
            Selection(market, "over", line)
            for market, own in (("home_total", home), ("away_total", away))
            for line in ladder(own, p)
            if line > 0
        ],
    }
    if league == "nfl":
        legs = [*sides_of(game), *totals_of(game)]
        bets["teaser legs"] = [leg.teased(TEASER_POINTS) for leg in legs]
    return bets


def sides_of(game: dict) -> list[Selection]:
    if (spread := game["home_spread"]) is None:
        return [Selection("moneyline", side) for side in ("home", "away")]
    return [Selection("spread", "home", spread), Selection("spread", "away", -spread)]


def totals_of(game: dict) -> list[Selection]:
    return [Selection("total", side, game["total_line"]) for side in ("over", "under")]


def calibration(leagues: list[str]) -> None:
    """Bins hold equal numbers of bets. A standard error allows for bets that share a game."""
    print("league, bets, games, bins within two standard errors, largest miss")
    for league in leagues:
        rows = defaultdict(list)
        for number, (game, scores) in enumerate(closing_distributions(league)):
            real = game["home_score"], game["away_score"]
            for kind, selections in bets_on(game, scores, league).items():
                won = [grades(each, *real) > 0 for each in selections]
                rows[kind] += zip([number] * len(won), chances(selections, scores)[0], won, strict=True)
            totals = [(grades(each, *scores[:2]) > 0, grades(each, *real) > 0) for each in totals_of(game)]
            for side in sides_of(game):
                covers, covered = grades(side, *scores[:2]) > 0, grades(side, *real) > 0
                rows["side and total"] += [
                    (number, scores.p @ (covers & wins), covered & won) for wins, won in totals
                ]
        for kind, bets in rows.items():
            bins = binned(pl.DataFrame(np.array(bets, float), ["game", "p", "won"]))
            within = (bins["miss"].abs() <= 2 * bins["se"]).sum()
            print(f"{league}, {kind}, {number + 1:,}, {within} of {BINS}, {bins['miss'].abs().max():.3f}")
            if "--bins" in sys.argv:
                print("   ", *(f"{p:.2f}:{miss:+.3f}({miss / se:+.1f})" for p, miss, se in bins.rows()))


def binned(bets: pl.DataFrame) -> pl.DataFrame:
    bets = bets.with_columns(bin=(pl.col("p").rank("ordinal") - 1) * BINS // pl.len())
    games = bets.group_by("bin", "game").agg(
        pl.len(), pl.col("p").sum(), miss=(pl.col("won") - pl.col("p")).sum()
    )
    count = pl.col("len").sum()
    bins = games.group_by("bin").agg(
        pl.col("p", "miss").sum() / count, se=(pl.col("miss") ** 2).sum().sqrt() / count
    )
    return bins.sort("bin").drop("bin")


def chance_of(game: dict, scores: FinalScores) -> float:
    return scores.p[(scores.home == game["home_score"]) & (scores.away == game["away_score"])].sum()


def exact_scores(leagues: list[str]) -> None:
    """The Poisson counts have the same means, and no ties where the league has next to none."""
    print("league, games, log loss, independent Poisson's, difference")
    for league in leagues:
        rows = [
            (
                chance_of(game, scores),
                game["home_score"],
                game["away_score"],
                *(np.array(scores[:2]) @ scores.p),
            )
            for game, scores in closing_distributions(league)
        ]
        ours, home, away, home_mean, away_mean = np.array(rows)[[row[1] != row[2] for row in rows]].T
        level = np.arange(200)[:, None]
        untied = 1 - (poisson.pmf(level, home_mean) * poisson.pmf(level, away_mean)).sum(axis=0)
        theirs = -np.log(poisson.pmf(home, home_mean) * poisson.pmf(away, away_mean) / untied)
        ours = -np.log(ours)
        print(f"{league}, {len(ours):,}, {ours.mean():.3f}, {theirs.mean():.3f}, {with_error(ours - theirs)}")


def dixon_coles(games: pl.DataFrame, scored: pl.DataFrame) -> Iterator[float]:
    """Refitted before each week on all earlier games. It has no forecast for a club that it has not seen."""
    from penaltyblog.models import DixonColesGoalModel

    for (monday,), week in scored.group_by(pl.col("date").dt.truncate("1w"), maintain_order=True):
        past = games.filter(pl.col("date") < monday)
        weights = 0.5 ** ((monday - past["date"]).dt.total_days().to_numpy() / HALF_LIFE_DAYS)
        columns = (past[name].to_numpy().copy() for name in ("home_score", "away_score", "home", "away"))
        peer = DixonColesGoalModel(*columns, weights)
        peer.fit()
        # A fit to a club's first few games can be wild, which would flatter priorline.
        known = {team for team, count in past["home"].value_counts().rows() if count >= 5}
        for home, away, *score in week["home", "away", "home_score", "away_score"].rows():
            yield peer.predict(home, away).exact_score(*score) if {home, away} <= known else np.nan


def soccer(_: list[str]) -> None:
    print("league, games, log loss, Dixon-Coles's, difference")
    everything, losses = pl.read_csv(DATA / "peers" / "soccer.csv.gz", try_parse_dates=True), {}
    for (league,), games in everything.drop("^spi_.*$").group_by("league", maintain_order=True):
        games = games.drop("league")
        forecaster = priorline.fit(games, league="other").forecaster
        scored, ours = forecaster.walk_forward(FIRST_SOCCER, games["season"].max()), []
        for (season,), forecasts in scored.group_by("season", maintain_order=True):
            scores = distribution_of(forecasts, forecaster.score_table(season))
            ours += [
                chance_of(game, scores.final_scores(n)) for n, game in enumerate(forecasts.rows(named=True))
            ]
        both = -np.log([ours, list(dixon_coles(games, scored))])
        losses[league] = both[:, np.isfinite(both[1])]
    for league, (ours, theirs) in (losses | {"all": np.hstack(list(losses.values()))}).items():
        print(f"{league}, {len(ours):,}, {ours.mean():.4f}, {theirs.mean():.4f}, {with_error(ours - theirs)}")


def futures(_: list[str]) -> None:
    """NFL win totals before each season, with the simulation given several weights against the book."""
    totals, rows = pl.read_csv(DATA / "nfl" / "win_totals.csv").drop_nulls(), []
    league = model_of("nfl").snapshot.league
    for season in range(FIRST_FUTURES, model_of("nfl").snapshot.results["season"].max() + 1):
        model = priorline.fit(league_file("nfl"), as_of=f"{season}-09-01")
        book = totals.filter(season=season).with_columns(
            pl.col("team").map_elements(league.team_code, pl.String), pl.col("line").cast(pl.Float64)
        )
        wins = model_of("nfl").standings(season=season).select("team", final="wins")
        rows.append(model.simulation(runs=FUTURES_RUNS).over_under(book).join(wins, "team"))
    bets = pl.concat(rows).filter(pl.col("final") != pl.col("line"))
    market = logit(fair_chances(bets["over_odds"], bets["under_odds"], method="power")[0])
    gap = (logit((bets["p_over"] / (1 - bets["p_push"])).to_numpy()) - market).clip(-WIDEST_GAP, WIDEST_GAP)
    sign = np.where(bets["final"] > bets["line"], 1, -1)
    print("weight of the simulation, win totals, log loss above the book's")
    for weight in (MODEL_WEIGHT, 0.25, 0.5, 1):
        loss = log_expit(sign * market) - log_expit(sign * (market + weight * gap))
        print(f"{weight}, {len(loss)}, {with_error(loss)}")


def speed(_: list[str]) -> None:
    model = priorline.fit(league_file("nfl"), as_of="2025-10-12")
    ladder = model.price(model.forecast(days=2)["home"].to_list(), ladder=True)
    bets = ladder["bet"].sample(1000, seed=0).to_list()

    def milliseconds(model: priorline.Model) -> float:
        start = time.process_time()
        model.price(bets, singles=True)
        return 1000 * (time.process_time() - start)

    new, again = (
        min(milliseconds(replace(model)) for _ in range(9)),
        min(milliseconds(model) for _ in range(9)),
    )
    games = ladder["home"].n_unique()
    print(f"1,000 prices on {games} games: {new:.0f} ms of CPU, and {again:.0f} ms on a slate in use")


if __name__ == "__main__":
    parts = [handicaps, calibration, exact_scores, soccer, futures, speed]
    chosen = [part for part in parts if part.__name__ in sys.argv]
    for part in chosen or parts:
        part([league for league in MAJOR_LEAGUES if league in sys.argv] or list(MAJOR_LEAGUES))
