"""From two teams' win rates to the chances in a game between them."""

from typing import NamedTuple

import numpy as np
from scipy.special import digamma, expit, logit, ndtri, polygamma

from priorline.arrays import Floats
from priorline.record.beta import Beta

# A logistic curve averaged over a normal error of variance v is close to the curve at x / sqrt(1 + v pi / 8).
FLATTENING = np.pi / 8
MAX_TIES = 0.45


class Conditions(NamedTuple):
    """What a league's games are like, for each of a set of games."""

    home_share: Floats
    home_margin: Floats
    tie_rate: Floats
    margin_rms: Floats
    talent_variance: Floats  # of teams' true log-odds


def log_odds(belief: Beta) -> tuple[Floats, Floats]:
    """The mean and variance of the log-odds of the win rate."""
    return digamma(belief.a) - digamma(belief.b), polygamma(1, belief.a) + polygamma(1, belief.b)


def game_chances(
    home: Beta, away: Beta, hosted: Floats, ties_allowed: Floats, league: Conditions
) -> dict[str, Floats]:
    """The log5 rule with home advantage, averaged over both posteriors."""
    (home_mean, home_variance), (away_mean, away_variance) = log_odds(home), log_odds(away)
    # Averaging over uneven opponents flattens a team's win share. Both sides flatten the hosts' share.
    team_scale, home_scale = (np.sqrt(1 + FLATTENING * sides * league.talent_variance) for sides in (1, 2))
    edge, home_edge = team_scale * (home_mean - away_mean), hosted * home_scale * logit(league.home_share)
    variance = team_scale**2 * (home_variance + away_variance)
    attenuation = np.sqrt(1 + FLATTENING * variance)
    result = expit((edge + home_edge) / attenuation)
    # A tie is half a win, and is likeliest between equals.
    tie = ties_allowed * np.minimum(league.tie_rate, MAX_TIES) * 4 * result * (1 - result)
    # Margins are taken as normal. Of their spread, about one side's talent can be foreseen.
    # The hosts' margin is counted apart from their wins: in baseball, they stop batting once they have won.
    margin_sd = league.margin_rms / team_scale
    return {
        "p_home": result - tie / 2,
        "p_away": 1 - result - tie / 2,
        "p_tie": tie,
        "margin": ndtri(expit(edge / attenuation)) * margin_sd + hosted * league.home_margin,
        "margin_sd": margin_sd,
        "edge_sd": np.sqrt(variance),
    }
