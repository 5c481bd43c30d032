"""Real results give the real seeds, places, pairings, hosts and champions."""

from dataclasses import replace
from functools import cache

import polars as pl
import pytest
from season.made_up import column, outlook_of

from priorline.api.inputs import gather
from priorline.core.schema import MARGIN
from priorline.season.bracket import Advantage
from priorline.season.play_out import play_out
from priorline.season.schedule import season_schedule
from priorline.season.standings import standings

COVERED = {
    "nfl": range(2002, 2026),
    "nba": [*range(2016, 2020), *range(2021, 2026)],
    "nhl": [*range(2014, 2020), *range(2022, 2026)],
    "mlb": [*range(2012, 2020), *range(2021, 2027)],
}
PRESENT_CODES = pl.col("team").replace({"OAK": "LV", "SD": "LAC", "STL": "LA"})


@cache
def history(shared, league):
    return gather(shared / "data" / "games" / f"{league}.csv", {})


def standings_of(snapshot, season):
    return standings(season_schedule(snapshot, season))


def real_series(playoffs):
    """The games of each series, in the order in which they began."""
    pair = pl.concat_list("home", "away").list.sort().list.join(" ")
    return [games for _, games in playoffs.group_by(pair.alias("pair"), maintain_order=True)]


def test_every_nfl_seed_and_division_place(shared):
    ours = pl.concat(standings_of(history(shared, "nfl"), season) for season in COVERED["nfl"])
    seeds = pl.read_csv(shared / "data/nfl/seeds.csv").select("season", PRESENT_CODES, "conf", "seed")
    places = pl.read_csv(shared / "data/nfl/division_ranks.csv").select("season", PRESENT_CODES, "div_rank")
    assert set(ours.drop_nulls("seed").select("season", "team", "conference", "seed").rows()) == set(
        seeds.rows()
    )
    assert set(ours.filter(pl.col("season") <= 2023).select("season", "team", "division_rank").rows()) == set(
        places.rows()
    )


@pytest.mark.parametrize("league", ["nba", "nhl", "mlb"])
def test_seeds_give_the_first_pairings_and_hosts(shared, league):
    snapshot = history(shared, league)
    for season in COVERED[league]:
        schedule, table = season_schedule(snapshot, season), standings_of(snapshot, season)
        format = schedule.format
        pairs = [[3, 6], [4, 5], [7, 8], [9, 10]] if format.play_in else format.rounds[0].pairs
        openers = {games.select("home", "away").row(0) for games in real_series(schedule.playoffs)}
        for _, conference in table.group_by("conference"):
            seeded = dict(conference.select("seed", "team").rows())
            assert {(seeded[high], seeded[low]) for high, low in pairs} <= openers, season


@pytest.mark.parametrize("league", COVERED)
def test_real_playoffs_fit_the_bracket_and_its_hosts(shared, league):
    snapshot = history(shared, league)
    for season in COVERED[league]:
        schedule = season_schedule(snapshot, season)
        hosts_always_win = outlook_of(schedule.format.teams, home_advantage=100.0)

        def odds(playoffs, schedule=schedule, outlook=hosts_always_win):
            return play_out(snapshot, replace(schedule, playoffs=playoffs), outlook, runs=1, seed=0).odds()

        last = schedule.playoffs.select(pl.when(MARGIN > 0).then("home").otherwise("away"))[-1].item()
        assert column(odds(schedule.playoffs), "title")[last] == 1, season

        # With the last series unplayed, each is won by the side that really opened it at home.
        *earlier, one_conference, other_conference, final = real_series(schedule.playoffs)
        before_finals = odds(pl.concat(earlier).sort("date"))
        for games in (one_conference, other_conference):
            assert column(before_finals, "final")[games["home"][0]] == 1, season
        if schedule.format.rounds[-1].advantage == Advantage.RECORD:
            before_final = odds(schedule.playoffs.filter(pl.col("date") < final["date"][0]))
            assert column(before_final, "title")[final["home"][0]] == 1, season


def test_the_deciding_steps_are_those_that_the_nfl_announced(shared):
    table = standings_of(history(shared, "nfl"), 2023)
    assert column(table, "division_tiebreak")["TB"] == "common games"
    assert column(table, "conference_tiebreak")["GB"] == "strength of victory"
    assert column(table, "conference_tiebreak")["SF"] == "conference record"
