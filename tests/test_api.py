"""The public API can be discovered, and drops nothing that it is given."""

import doctest
import inspect
import typing
import warnings

import polars as pl
import pytest

import priorline
from priorline.api.inputs import Options
from priorline.strength.synthetic import simulated_league

PUBLIC = {name: getattr(priorline, name) for name in priorline.__all__}
FUNCTIONS = {name: it for name, it in PUBLIC.items() if inspect.isfunction(it)} | {
    f"{kind.__name__}.{name}": it
    for kind in (priorline.Model, priorline.Ledger)
    for name, it in inspect.getmembers(kind, inspect.isfunction)
    if not name.startswith("_")
}
FIT = inspect.signature(priorline.fit).parameters
each_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)


@pytest.fixture(scope="module")
def games():
    return simulated_league(6, 2, 10).games


@each_function
def test_keywords_are_explicit(function):
    kinds = [it.kind for it in inspect.signature(function).parameters.values()]
    assert inspect.Parameter.VAR_KEYWORD not in kinds


@each_function
def test_a_returned_type_is_exported(function):
    returned = function.__annotations__["return"]
    for kind in typing.get_args(returned) or [returned]:
        if getattr(kind, "__module__", "").startswith("priorline."):
            assert kind in PUBLIC.values()


@each_function
@pytest.mark.usefixtures("nfl_mirror")
def test_the_docstring_has_an_example_that_runs(function, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples, names = doctest.DocTestParser().get_examples(function.__doc__), {"priorline": priorline}
    assert examples
    with warnings.catch_warnings(action="ignore", category=priorline.PriorlineWarning):
        for example in (it for it in examples if not it.options.get(doctest.SKIP)):
            exec(example.source, names)


def test_fit_and_its_options_name_the_same_keywords():
    assert FIT.keys() - {"source"} == Options.__annotations__.keys()


@each_function
def test_a_shortcut_has_the_defaults_of_fit(function):
    parameters = inspect.signature(function).parameters
    if {"source", "as_of"} <= parameters.keys():
        shared = parameters.keys() & FIT.keys() - {"source"}
        assert {name: parameters[name].default for name in shared} == {
            name: FIT[name].default for name in shared
        }


@each_function
def test_whatever_takes_one_keyword_for_reading_takes_them_all(function):
    reading = inspect.signature(priorline.load).parameters.keys() - {"source", "lines", "offline"}
    parameters = inspect.signature(function).parameters.keys()
    assert "columns" not in parameters or reading <= parameters


def test_a_tables_rule_given_to_fit_reaches_the_standings(games):
    table = priorline.fit(games, win_points=2).standings()
    assert table["points"].to_list() == (2 * table["wins"]).to_list()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda games: priorline.standings(games, model="nonsense"), "model"),
        (lambda games: priorline.track(games, params="mine.toml"), "no option 'params'"),
        (lambda games: priorline.backtest(games, first=2002, win_points=2), "no option 'win_points'"),
        (lambda games: priorline.fit(games, asof="2002-01-01"), "Did you mean 'as_of'"),
        (lambda games: priorline.fit(games, as_of="0001-01-01"), "out of range"),
    ],
)
def test_an_option_that_does_not_apply_is_refused(games, call, cause):
    with pytest.raises(priorline.PriorlineError, match=cause):
        call(games)


def test_a_notice_is_both_a_warning_and_data(games):
    with pytest.warns(priorline.PriorlineWarning) as given:
        model = priorline.fit(games, as_of="2010-01-01")
    assert model.notices == tuple(str(warning.message) for warning in given)
    assert "days before 2010-01-01" in model.notices[-1]
    assert set(model.ratings().notices) >= set(model.notices)


def test_a_result_goes_to_pandas_without_pyarrow(games, monkeypatch):
    ratings = priorline.fit(games).ratings()
    monkeypatch.setattr(pl.DataFrame, "to_arrow", None)
    monkeypatch.setattr(pl.Series, "to_arrow", None)
    assert ratings.as_pandas().to_dict("list") == ratings.to_dict(as_series=False)
