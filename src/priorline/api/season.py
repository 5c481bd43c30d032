"""Every question about a season."""

from priorline.api.brackets import BracketQuestions
from priorline.api.scenarios import ScenarioQuestions
from priorline.api.simulations import SimulationQuestions
from priorline.api.standings import StandingsQuestions
from priorline.api.table_rules import table_options

__all__ = ["SeasonQuestions", "table_options"]


class SeasonQuestions(StandingsQuestions, SimulationQuestions, ScenarioQuestions, BracketQuestions):
    pass
