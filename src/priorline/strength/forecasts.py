"""From the filter's edges to forecasts of games."""

from typing import NamedTuple

import numpy as np

from priorline.arrays import Floats, Integers
from priorline.strength.chances import Results, Scores, result_chances
from priorline.strength.course import Course
from priorline.strength.tracker import Edges, Tracker


class Forecasts(NamedTuple):
    scores: Scores
    results: Results
    probit_sd: Floats  # the posterior doubt about the edge, on the scale of the win chance


def forecasts(tracker: Tracker, course: Course, edges: Edges, games: slice | Integers) -> Forecasts:
    """The forecasts of these games of the course, whose edges the tracker gave."""

    def value(name: str) -> Floats:
        return tracker.value(name, edges.priced)

    fixtures = course.design.fixtures
    variance = edges.variance + course.design.starter_doubt[games] * value("starter_sd") ** 2
    scale = np.sqrt(value("win_scale") ** 2 + variance)
    results = result_chances(
        edges.mean, scale, value("draw_width") * tracker.setting.can_tie(fixtures)[games]
    )
    hosted = fixtures.hosted[games]
    mean = edges.mean + value("home_offset") * hosted + tracker.family.level
    sd = tracker.family.width * np.sqrt(value("game_sd") ** 2 + variance)
    scores = Scores(mean, sd, hosted, results if tracker.target == "margin" else None)
    return Forecasts(scores, results, np.sqrt(variance + 2 * value("slow_hidden") ** 2) / scale)
