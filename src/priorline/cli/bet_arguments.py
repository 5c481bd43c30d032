"""Arguments of the commands that take bets in words."""

import os
from collections.abc import Sequence
from itertools import takewhile
from typing import Annotated

from cyclopts import Parameter

from priorline.cli.options import one_or_many
from priorline.errors import PriorlineError

SourceAndBets = Annotated[
    str,
    Parameter(
        name="SOURCE BET",
        help='A league or files of games, then bets in words: "Chiefs -6.5", "Lions at Chiefs over 44.5".',
    ),
]
Price = Annotated[
    str,
    Parameter(
        help="American, decimal, fractional or in cents: -150, 1.67, 4/6 or 60c.", allow_leading_hyphen=True
    ),
]
Fee = Annotated[
    float | None, Parameter(help="A prediction market's fee rate, such as 0.07. By default the book's.")
]
Commission = Annotated[
    float | None, Parameter(help="An exchange's share of winnings, such as 0.02. By default the book's.")
]


def split_source(words: Sequence[str]) -> tuple[str | list[str], list[str]]:
    """The source is the first word, and any files that follow it. The rest are bets."""
    if not words:
        raise PriorlineError('Name a league or a file of games, and then the bet, as in nfl "Chiefs -6.5".')
    count = 1 + len(list(takewhile(os.path.isfile, words[1:])))
    return one_or_many(list(words[:count])), list(words[count:])
