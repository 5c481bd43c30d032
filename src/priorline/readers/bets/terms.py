"""The terms of a bet: the words after its team or game, such as "-6.5" or "team over 23.5"."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import TypeAlias

from priorline.core.bets import Future, FutureMarket, Selection, Side

SHORTEST_PRICE = 100  # a signed number this large is an American price, not a spread

Terms: TypeAlias = Selection | Future


class TermsError(ValueError):
    """Why the words are no bet, and how to write one. "{team}" and "{opponent}" stand for the names."""


_NUMBER = r"(?:\d{1,4}(?:\.\d{1,2})?|\.\d{1,2})"
_LINE = rf"{_NUMBER}(?:(?:/|, ?)[+-]?{_NUMBER})?"  # a quarter line may be written as its halves: 2.5/3
_OVER_UNDER = rf"(?P<side>over|under|o|u) ?(?P<line>{_LINE})"
_SCORE = r"(?P<line>\d{1,3}) ?[-:] ?(?P<second>\d{1,3})"
_TO_WIN = r"(?:(?P<no>no|not|not to (?:win|make|be)|(?:to )?miss) |(?:to )?(?:win|make|be|finish) )?(?:the )?"
_REGULATION = re.compile(
    r"(?:^| )\(?(?:in )?(?:regulation(?: time)?|reg|60 min(?:ute)?s?|90 min(?:ute)?s?)\)?(?= |$)"
)
_FUTURES: dict[FutureMarket, str] = {
    "title": "title|championship|champions?|league|super bowl|stanley cup|world series|finals",
    "conference": "conference|pennant",
    "division": "division",
    "first_seed": "(?:first|top|1) seed",
    "playoffs": "playoffs|postseason",
    "top_four": "top[ -](?:four|4)",
    "relegation": "relegation|relegated",
    "series": "series",
}
_EXAMPLES = (
    'Write it as "{team}", "{team} -6.5", "{team} game over 44.5", "{team} team over 23.5", '
    '"{team} by 1-6", "{team} 27-24", "{team} in regulation", "{team} title" or "{team} wins over 10.5".'
)


@lru_cache(maxsize=4096)
def read_terms(words: str, backs_team: bool, three_way: bool) -> Terms:
    """The terms in these lower-case words. "home" stands for the team named first, and a future has no team.

    `backs_team` is false if the words follow a game, and name neither side of it.
    """
    plain, regulation = _REGULATION.subn("", words)
    plain = plain.strip(" :,")
    if plain in ("", "ml", "moneyline", "money line", "win", "to win"):
        terms: Terms = Selection("moneyline_3way" if three_way or regulation else "moneyline", "home")
    else:
        terms = _matched(plain, backs_team)
    if isinstance(terms, Future):
        if regulation:
            raise TermsError("Regulation time applies to a game, not to a season or a series.")
    elif regulation and terms.market != "moneyline_3way":
        terms = terms._replace(regulation=True)
    if (
        not backs_team
        and terms.market not in ("total", "both_score", "correct_score")
        and terms.side != "draw"
    ):
        backed = f"{{team}} {words}".strip()
        raise TermsError(f'Say which team it is on, as in "{backed}" or "{{team}} v {{opponent}}: {backed}".')
    return terms


def _matched(words: str, backs_team: bool) -> Terms:
    for pattern, build in _FORMS:
        if found := pattern.fullmatch(words):
            if build is _total and backs_team and not found["game"]:
                raise TermsError(
                    f'It could mean several things. Write "{{team}} game {words}" for both teams\' score, '
                    f'"{{team}} team {words}" for its own, or "{{team}} wins {words}" for its season.'
                )
            return build(found)
    if re.fullmatch(_NUMBER, words):
        raise TermsError(f'A spread needs its sign: "{{team}} -{words}" or "{{team}} +{words}".')
    raise TermsError(f"{words!r:.40} is not understood. {_EXAMPLES}")


def _line(text: str) -> float:
    """A line without its sign."""
    halves = [abs(float(half)) for half in re.split("[/,]", text)]
    line = sum(halves) / len(halves)
    if line % 0.25 or (len(halves) == 2 and abs(halves[0] - halves[1]) != 0.5):
        raise TermsError(f"{text} is not a line. Lines go in quarters, such as 3, 3.25, 3.5 or 3.75.")
    return line


def _over_under(found: re.Match[str]) -> tuple[Side, float]:
    line = _line(found["line"])
    if line == 0:
        raise TermsError("Nothing can be under 0. Give a line of 0.5 or more.")
    return "over" if found["side"].startswith("o") else "under", line


def _spread(found: re.Match[str]) -> Terms:
    line = _line(found["line"])
    if ("+" if found["sign"] == "-" else "-") in found["line"]:
        raise TermsError('The halves of a quarter line have one sign, as in "{team} -0.5/1".')
    if line >= SHORTEST_PRICE:
        raise TermsError(
            f'That looks like a price, not a spread. Write "{{team}} @ {found["sign"]}{line:g}".'
        )
    return Selection("spread", "home", 0 - line if found["sign"] == "-" else line)


def _total(found: re.Match[str]) -> Terms:
    return Selection("total", *_over_under(found))


def _winning_margin(found: re.Match[str]) -> Terms:
    least = float(found["line"])
    most = None if found["up"] else float(found["second"] or least)
    if least < 1 or (most is not None and most < least):
        raise TermsError(
            'A winning margin runs upwards from 1 or more, as in "{team} by 1-6" or "{team} by 7+".'
        )
    return Selection("winning_margin", "home", least, most)


def _series_score(found: re.Match[str]) -> Terms:
    if int(found["line"]) <= int(found["second"]):
        raise TermsError('Name the winner of the series and its wins first, as in "{team} series 4-2".')
    return Future("", "series_score", "yes", float(found["line"]), float(found["second"]))


def _season_total(found: re.Match[str]) -> Terms:
    return Future("", "points" if "point" in found["unit"] else "wins", *_over_under(found))


def _future(market: FutureMarket) -> Callable[[re.Match[str]], Terms]:
    return lambda found: Future("", market, "no" if found["no"] else "yes")


_PATTERNS: dict[str, Callable[[re.Match[str]], Terms]] = {
    rf"(?:spread |ah )?(?P<sign>[+-]) ?(?P<line>{_LINE})": _spread,
    rf"(?P<game>game (?:total )?)?(?:total )?{_OVER_UNDER}(?: (?:points|goals|runs))?": _total,
    rf"(?:team(?: total)?|tt) {_OVER_UNDER}": lambda found: Selection("home_total", *_over_under(found)),
    r"pk|pick(?: ?'?em)?|0": lambda _: Selection("spread", "home", 0.0),
    r"draw no bet|dnb": lambda _: Selection("moneyline", "home"),
    r"(?:ml |moneyline )?(?:3|three)[ -]?way": lambda _: Selection("moneyline_3way", "home"),
    r"draw|tie": lambda _: Selection("moneyline_3way", "draw"),
    r"(?:win )?or (?:draw|tie)|double chance": lambda _: Selection("spread", "home", 0.5, regulation=True),
    r"(?:(?:to )?win )?by (?P<line>\d{1,3})(?: ?(?:-|to) ?(?P<second>\d{1,3})|(?P<up> ?\+| or more))?": (
        _winning_margin
    ),
    rf"(?:(?:to )?win |(?:correct )?score )?{_SCORE}": lambda found: Selection(
        "correct_score", "home", float(found["line"]), float(found["second"])
    ),
    r"(?:both (?:teams )?(?:to )?score|btts)(?:[:,]? (?:yes|(?P<no>no)))?": lambda found: Selection(
        "both_score", "no" if found["no"] else "yes"
    ),
    rf"(?:(?:to )?win (?:the )?)?series {_SCORE}": _series_score,
    rf"(?:season )?(?P<unit>wins|win total|season points|points) {_OVER_UNDER}": _season_total,
    rf"{_OVER_UNDER} (?P<unit>wins|season points)": _season_total,
    **{f"{_TO_WIN}(?:{names})": _future(market) for market, names in _FUTURES.items()},
}
_FORMS = [(re.compile(pattern, re.ASCII), build) for pattern, build in _PATTERNS.items()]
