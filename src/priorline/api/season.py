"""Every question about a season."""

from priorline.api.brackets import BracketQuestions
from priorline.api.scenarios import ScenarioQuestions
from priorline.api.simulations import SimulationQuestions
from priorline.api.standings import StandingsQuestions


class SeasonQuestions(StandingsQuestions, SimulationQuestions, ScenarioQuestions, BracketQuestions):
    pass
