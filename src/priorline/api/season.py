"""Every question about a season."""

from priorline.api.brackets import BracketQuestions
from priorline.api.scenarios import ScenarioQuestions, scenarios
from priorline.api.series import series_odds_of
from priorline.api.simulations import SimulationQuestions, simulate, simulation, simulation_of
from priorline.api.standings import StandingsQuestions, standings
from priorline.api.table_rules import check_table_options, table_options

__all__ = [
    "SeasonQuestions",
    "check_table_options",
    "scenarios",
    "series_odds_of",
    "simulate",
    "simulation",
    "simulation_of",
    "standings",
    "table_options",
]


class SeasonQuestions(StandingsQuestions, SimulationQuestions, ScenarioQuestions, BracketQuestions):
    pass
