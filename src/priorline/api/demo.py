"""The whole product on a simulated league, whose true strengths are known."""

import datetime
from dataclasses import replace
from pathlib import Path

from priorline.api.model import fit
from priorline.api.pages import page_path, write_page
from priorline.api.report_contents import ReportOptions, gather_contents
from priorline.api.results import public
from priorline.errors import check_seed
from priorline.report.contents import Contents
from priorline.strength.synthetic import Truth, simulated_league

TEAMS = (
    *("Albatrosses", "Badgers", "Condors", "Dingoes", "Egrets", "Foxes", "Geckos", "Herons"),
    *("Ibexes", "Jackals", "Kestrels", "Lynxes", "Martens", "Narwhals", "Otters", "Puffins"),
)
FIRST_DAY, TODAY = datetime.date(2023, 9, 3), datetime.date(2025, 11, 30)
# A careless market, so that the page shows it apart from the model. Real ones are far sharper.
TRUTH = Truth(market_error=4.0, book_margin=0.02)


@public
def demo(output: str | Path = "priorline-demo.html", *, seed: int = 0) -> Contents:
    """Write the page of a simulated league in mid-season, and give the tables behind it.

    >>> priorline.demo("demo.html").ratings
    """
    path = page_path(output)
    check_seed(seed)
    league = simulated_league(list(TEAMS), seasons=3, rounds=30, seed=seed, first_day=FIRST_DAY, truth=TRUTH)
    contents = gather_contents(
        fit(league.games, as_of=TODAY), ReportOptions(seed=seed, title="A simulated league")
    )
    truth = league.strengths.select("date", "team", truth="strength")
    contents = replace(
        contents,
        ratings=contents.ratings.join(
            truth.filter(date=TODAY).drop("date"), on="team", maintain_order="left"
        ),
        history=contents.history.join(truth, on=["date", "team"], maintain_order="left"),
    )
    write_page(contents, path)
    return contents
