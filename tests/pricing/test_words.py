import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from priorline import PriorlineError
from priorline.core.bets import SIDES, Future, GameBet, Selection
from priorline.core.league import OWN_LEAGUE, get_league
from priorline.market.payoffs import payoff_of
from priorline.readers.bets.parser import BetParser

NFL = get_league("nfl")
nfl = BetParser(NFL.teams, NFL)
CLUBS = ["Mainz 05", "Mainz", "Over the Hill", "Brighton & Hove", "Team 1", "Team", "University at Buffalo"]
clubs = BetParser(CLUBS, OWN_LEAGUE, three_way=True)


@pytest.mark.parametrize(
    ("text", "selection"),
    [
        ("Chiefs", ("moneyline", "home")),
        ("  kansas   city CHIEFS ml ", ("moneyline", "home")),
        ("Chiefs -6.5", ("spread", "home", -6.5)),
        ("KC \u22126½", ("spread", "home", -6.5)),
        ("Lions +0/0.5", ("spread", "away", 0.25)),
        ("Lions pk", ("spread", "away", 0)),
        ("Lions at Chiefs over 44.5", ("total", "over", 44.5)),
        ("Lions/Chiefs u44", ("total", "under", 44)),
        ("Chiefs game over 44.5", ("total", "over", 44.5)),
        ("Lions @ Chiefs: Chiefs -3", ("spread", "home", -3)),
        ("Chiefs team over 23.5", ("home_total", "over", 23.5)),
        ("Lions team total under 20", ("away_total", "under", 20)),
        ("Lions by 1-6", ("winning_margin", "away", 1, 6)),
        ("Chiefs to win by 14+", ("winning_margin", "home", 14)),
        ("Chiefs by 3", ("winning_margin", "home", 3, 3)),
        ("Lions 27-24", ("correct_score", "away", 27, 24)),
        ("Lions v Chiefs btts no", ("both_score", "no")),
        ("Chiefs in regulation", ("moneyline_3way", "home")),
        ("Lions at Chiefs draw", ("moneyline_3way", "draw")),
        ("Chiefs -1.5 (60 min)", ("spread", "home", -1.5, None, True)),
    ],
)
def test_bets_on_lions_at_chiefs(text, selection):
    assert nfl.bet(text).on_game("KC") == Selection(*selection)


@pytest.mark.parametrize(
    ("text", "future"),
    [
        ("Chiefs title", ("title",)),
        ("Chiefs to win the Super Bowl", ("title",)),
        ("Chiefs to miss the playoffs", ("playoffs", "no")),
        ("Chiefs wins over 10.5", ("wins", "over", 10.5)),
        ("Chiefs under 10 wins", ("wins", "under", 10)),
        ("Chiefs series 4-2", ("series_score", "yes", 4, 2)),
        ("Chiefs no first seed", ("first_seed", "no")),
    ],
)
def test_futures(text, future):
    assert nfl.bet(text) == Future("KC", *future) == nfl.bet(Future("KC", *future).in_words("Chiefs"))


@pytest.mark.parametrize(
    ("text", "team", "selection"),
    [
        ("Mainz 05", "Mainz 05", ("moneyline_3way", "home")),
        ("Mainz 0-5", "Mainz", ("correct_score", "home", 0, 5)),
        ("Team -1", "Team", ("spread", "home", -1)),
        ("over the hill team over 1.5", "Over the Hill", ("home_total", "over", 1.5)),
        ("Brighton & Hove draw no bet", "Brighton & Hove", ("moneyline", "home")),
        ("University at Buffalo at Mainz under 2.5/3", "University at Buffalo", ("total", "under", 2.75)),
    ],
)
def test_a_name_may_hold_any_word(text, team, selection):
    assert clubs.bet(text)[:2] == (Selection(*selection), team)


def test_a_bet_can_name_its_day_its_game_and_its_price():
    bet = nfl.bet("Lions @ 49ers over 44 on 2025-10-12 game 2 @ 1.5")
    assert bet[1:] == ("DET", "SF", "away", datetime.date(2025, 10, 12), 2, -200)


def test_a_ticket_splits_into_legs_and_a_teaser_moves_their_lines():
    assert [leg.team for leg in nfl.ticket("Chiefs + 3 + 49ers; Bills").legs] == ["KC", "SF", "BUF"]
    teaser = nfl.ticket("6-point teaser: Chiefs -8 + Bills game over 50 + Jets game under 40")
    assert (teaser.teaser, [leg.selection.line for leg in teaser.legs]) == (6, [-2, 44, 46])


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("Chiefs over 23.5", '"Chiefs team over 23.5"'),
        ("Chiefs 6.5", '"Chiefs -6.5" or "Chiefs \\+6.5"'),
        ("Chiefs -150", '"Chiefs @ -150"'),
        ("Chiefs -3.3", "quarters"),
        ("Chefs -3", "Unknown team 'Chefs'.*Kansas City"),
        ("Lions at Chefs over 40", "Unknown team 'Chefs'"),
        ("New York -3", "Giants.*Jets|Jets.*Giants"),
        ("over 44.5", "Name the team or game first"),
        ("", "Name the team or game first"),
        ("Lions at Chiefs -3", 'which team.*"Lions -3"'),
        ("Chiefs at Chiefs over 3", "itself"),
        ("Chiefs by 6-1", "by 1-6"),
        ("Chiefs series 2-4", "series 4-2"),
        ("Chiefs first half -3", '"Chiefs -6.5"'),
        ("Chiefs on 2025-02-30", "does not exist"),
        ("Chiefs @ -110 @ +120", "price twice"),
        ("6-point teaser: Chiefs + Bills -3", "each a spread or a total"),
        ("Chiefs " * 1000, "longer than"),
    ],
)
def test_an_error_shows_how_to_write_it(text, advice):
    with pytest.raises(PriorlineError, match=advice):
        nfl.ticket(text)


@st.composite
def selections(draw):
    market = draw(st.sampled_from(list(SIDES)))
    line = second = None
    if market == "spread":
        line = draw(st.integers(-80, 80)) / 4
    elif market.endswith("total"):
        line = draw(st.integers(1, 999)) / 4
    elif market in ("winning_margin", "correct_score"):
        line = draw(st.integers(1, 9))
        second = draw(st.integers(line, 20) | st.none() if market == "winning_margin" else st.integers(0, 9))
    return Selection(market, draw(st.sampled_from(SIDES[market])), line, second, draw(st.booleans()))


@settings(max_examples=300)
@given(selections(), st.booleans())
def test_a_bet_put_into_words_reads_back_the_same(selection, three_way):
    words = selection.in_words("Chiefs", "Lions", three_way=three_way)
    read = BetParser(["KC", "DET"], NFL, three_way=three_way).bet(words)
    assert payoff_of(read.on_game("KC")) == payoff_of(selection)


PIECES = [
    *("Chiefs", "Lions", "at", "v", "over", "u", "team", "game", "by", "wins", "series", "title", "no"),
    *("draw", "btts", "reg", "on", "2025-10-12", "-3", "+.5", "4-2", "1e9", "nan", "9" * 44, "1/0", "52c"),
    *("(1.0)", "{team}", "6-point teaser:", "0-point teaser:", "parlay:", *"@/+;:-03\u0663²½\udcff\x00"),
]


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=6), st.sampled_from([" ", ""]))
def test_any_text_is_a_bet_or_a_clear_error(pieces, gap):
    for text in (gap.join(pieces), "Chiefs " + gap.join(pieces)):
        try:
            legs = nfl.ticket(text).legs
        except PriorlineError:
            continue
        for leg in legs:
            assert leg.team in NFL.teams
            if isinstance(leg, GameBet):
                assert payoff_of(leg.selection).low < payoff_of(leg.selection).high
