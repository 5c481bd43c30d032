from functools import cache

import numpy as np
import polars as pl
import pytest
from record.leagues import DAY, knowledge_of, made_up_games, run_of, season_start

import priorline
from priorline.evaluation.studies import misses_study
from priorline.record.model import RecordModel
from priorline.record.results import running_records

RIGHT_ANSWERS = [
    ("nfl", 2021, 2025, 160, 11.55, 5, 0.1917, 0.1578),
    ("nba", 2022, 2025, 120, 12.57, 10, 0.1310, 0.0996),
    ("nhl", 2022, 2025, 128, 24.09, 10, 0.1278, 0.0788),
    ("mlb", 2021, 2026, 180, 52.15, 20, 0.0921, 0.0529),
]


@pytest.fixture(scope="module")
def real(shared):
    return cache(lambda league: priorline.load(shared / "data" / "games" / f"{league}.csv"))


@pytest.mark.parametrize("answer", RIGHT_ANSWERS, ids=lambda answer: answer[0])
def test_real_priors_and_misses(real, answer):
    league, first, last, team_seasons, worth, after, record_miss, prior_miss = answer
    prior = priorline.study_prior(real(league), first=first, last=last)
    assert prior.select("team_seasons", "prior_games").row(0) == (
        team_seasons,
        pytest.approx(worth, abs=0.005),
    )
    study = priorline.study_misses(real(league), first=first, last=last, after=after)
    miss = dict(study.select("method", "miss").rows())
    assert (miss["record"], miss["league_prior"]) == pytest.approx((record_miss, prior_miss), abs=0.00005)
    assert miss["strength"] < miss["league_prior"]


def test_the_nfl_in_detail(real):
    prior = priorline.study_prior(real("nfl"), first=2021, last=2025)
    assert prior.select("record_sd", "talent_sd").row(0) == pytest.approx((0.186, 0.141), abs=0.0005)
    assert prior.select("low", "high").row(0) == pytest.approx((9, 16), abs=0.5)
    starts = priorline.study_starts(real("nfl"), first=2021, last=2025, after=5)
    rows = starts.select("start", "teams", "estimate", "actual", "too_small").rows_by_key(
        "start", unique=True
    )
    assert rows["4-1"] == pytest.approx((26, 0.591, 0.610, False), abs=0.0005)
    assert rows["1-4"] == pytest.approx((30, 0.409, 0.415, False), abs=0.0005)
    assert rows["5-0"][-1]


def test_starts_by_hand():
    starts = priorline.study_starts(pl.concat([run_of("WWLL"), run_of("WWWT", 2021)]), after=2)
    assert starts.select("start", "teams", "record", "actual", "too_small").rows() == [
        ("2-0", 2, 1.0, 0.375, True),
        ("0-2", 2, 0.0, 0.625, True),
    ]


def test_no_spread_beyond_luck_is_said():
    with pytest.warns(priorline.PriorlineWarning, match="no spread beyond luck"):
        prior = priorline.study_prior(run_of("WLWL"))
    assert prior.select("talent_sd", "prior_games", "high").row(0) == (0, None, None)


@pytest.mark.parametrize("cut", [False, True])
def test_an_unfinished_season_is_left_out(cut):
    games, day = made_up_games(), season_start(2022) + 10 * DAY
    source, options = (games.filter(pl.col("date") < day), {}) if cut else (games, {"as_of": day})
    with pytest.warns(priorline.PriorlineWarning, match="2022 is not complete"):
        assert priorline.study_prior(source, **options).equals(priorline.study_prior(games, last=2021))
    with pytest.raises(priorline.PriorlineError, match="needs completed seasons"):
        priorline.study_prior(source, first=2022, **options)


def test_parameters_that_saw_the_seasons_are_named():
    games = made_up_games(seasons=(2020, 2021), teams=6, rounds=10)
    params = priorline.fit_parameters(games)
    with pytest.warns(priorline.PriorlineWarning, match="fitted on games to 2021-03-10"):
        priorline.study_misses(games, first=2021, after=3, params=params)


def test_the_strength_method_sees_nothing_of_the_rest():
    # The second and third games are a doubleheader, so the morning after the second would know the third.
    games = run_of("WWLLW").with_columns(
        date=pl.Series([season_start(2020) + day * DAY for day in (0, 1, 1, 2, 3)]),
        game_number=pl.Series([1, 1, 2, 1, 1]),
        home_starter=pl.lit("Ace"),
        home_moneyline=-150.0,
    )
    snapshot, asked = knowledge_of(games), []

    class Spy(RecordModel):
        def predict(self, fixtures):
            asked.append((self.snapshot.day, fixtures))
            return super().predict(fixtures)

    misses_study(
        snapshot, running_records(games), 2, lambda days: (Spy(snapshot.before(day)) for day in days)
    )
    ((day, fixtures),) = asked
    assert day == games["date"][1]
    assert fixtures.height == 2 * 3
    assert fixtures.select("home_score", "home_starter", "home_moneyline").null_count().row(0) == (6, 6, 6)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["prior"], "Prior's worth"),
        (["starts", "--after", 4], "too small"),
        (["misses", "--after", 4], "carry_over"),
        (["starts", "--after", 20], "Choose from 1 to 19"),
        (["prior", "--from", 2030], "Choose among 2020 to 2022"),
        (["prior", "--from", 2022, "--to", 2020], "Swap them"),
    ],
)
def test_the_commands(run, tmp_path, arguments, said):
    made_up_games().write_csv(tmp_path / "games.csv")
    outcome = run("study", arguments[0], tmp_path / "games.csv", *arguments[1:])
    assert said in outcome.out + outcome.err


def test_synthetic_right_answers():
    weeks = priorline.study_synthetic(seasons=10_000).filter(pl.col("week").is_in([4, 8, 12, 17]))
    assert weeks["bayes_mae"].to_list() == pytest.approx([0.0676, 0.0663, 0.0638, 0.0604], abs=0.0004)
    assert weeks["raw_mae"].to_list() == pytest.approx([0.1948, 0.1363, 0.1109, 0.0930], abs=0.0008)
    assert weeks["flags"][0] == pytest.approx(19.5, abs=0.15)
    assert weeks["flags_right"][0] == pytest.approx(0.93, abs=0.005)


def test_one_seasons_figures_follow_from_its_stories():
    settings = {"seasons": 1, "seed": 3, "teams": 200, "prior_games": 40}
    error, truth = pl.col("estimate") - pl.col("truth"), pl.col("truth")
    expected = (
        priorline.study_synthetic(stories=True, **settings)
        .group_by("week", maintain_order=True)
        .agg(
            bayes_mae=error.abs().mean(),
            bayes_rmse=(error**2).mean().sqrt(),
            coverage=truth.is_between("low", "high").mean(),
            flags_for=(pl.col("estimate") > pl.col("market") + 0.05).sum(),
            flags_right=pl.col("flag_right").mean(),
        )
    )
    np.testing.assert_allclose(priorline.study_synthetic(**settings).select(expected.columns), expected)


def test_the_spread_between_seasons_is_that_of_single_seasons():
    singles = [
        priorline.study_synthetic(seasons=1, games=1, seed=seed)["bayes_mae"][0] for seed in range(100)
    ]
    many = priorline.study_synthetic(seasons=2000, games=1)
    assert many["bayes_mae_sd"][0] == pytest.approx(np.std(singles), rel=0.2)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--seasons", 1], "the market is made up"),
        (["--seasons", 1, "--stories"], "the market is made up"),
        (["--seasons", 0], "from 1 to"),
        (["--prior-games", 0], "prior-games is 0. It must be above 0"),
        (["--stories"], "Add --seasons 1"),
    ],
)
def test_the_synthetic_command(run, arguments, said):
    outcome = run("study", "synthetic", *arguments)
    assert said in outcome.out + outcome.err
