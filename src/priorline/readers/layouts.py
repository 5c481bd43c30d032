"""Which column of a sheet holds each of our fields."""

import dataclasses
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from priorline.core.names import fold
from priorline.readers.sheets import Sheet
from priorline.readers.vocabulary import VOCABULARY, Meaning, cut, load, meanings

SCORE_KINDS = ("score", "points", "goals", "sets")  # the likeliest to be the score first
_RENAMED = re.compile(r"_duplicated_\d+$|^Unnamed: \d+$")  # by Polars and pandas
_OF_A_PRICE = ("market", "outcome", "price", "point")  # in a file with a row for each
_HOSTED = ("home", "away")


@dataclass(frozen=True, eq=False)
class Layout:
    """See layouts.toml. `home` and `away` are a row's first and second team, whoever is at home."""

    needs: str = "date|round home away"  # the fields that a file must have; | separates alternatives
    headings: Mapping[str, str] = dataclasses.field(default_factory=dict)
    advice: str = "Use these names"  # for a file that lacks a field
    name: str = ""
    sides: tuple[str, str] | None = None  # without them, the vocabulary does not apply
    marks: str = ""
    first_is_home: bool = False
    lookup: bool = False  # whether it has no games, but serves a table that does
    league: str | None = None
    zone: str | None = None  # of its clock times, if not the computer's
    neutral_venue: str = r"(?i)n$|neutral\b"  # a pattern for the venue field
    total_line: float | None = None  # if its prices of over and under are for a fixed total

    @property
    def hosted(self) -> bool:
        """Whether the headings themselves say which team is at home."""
        return self.sides == _HOSTED

    @property
    def by_team(self) -> bool:
        """Whether each team has its own row for a game."""
        return self.sides is not None and not self.sides[0]

    @cached_property
    def own(self) -> dict[str, list[Meaning]]:
        """The meanings of the layout's own headings."""
        own: dict[str, list[Meaning]] = {}
        for field, names in self.headings.items():
            for rank, name in enumerate(names.split()):
                own.setdefault(name, []).append(Meaning((-1, rank), field))
        return own

    def meanings(self, name: str) -> list[Meaning]:
        """The fields that a column with this folded heading may hold. An empty entry rules a field out."""
        general = meanings(name, self.sides) if self.sides else []
        unused = "site" if self.hosted else "venue"
        return self.own.get(name, []) + [
            each for each in general if self.headings.get(each.field) != "" and each.field != unused
        ]

    def lacks(self, fields: Mapping[str, int]) -> list[str]:
        present = {re.sub("_(dmy|mdy)$|^day$", "", field) or "date" for field in fields}
        return [need.split("|")[0] for need in self.needs.split() if present.isdisjoint(need.split("|"))]

    def is_marked_in(self, keys: Sequence[str]) -> bool:
        return all(set(keys).intersection(mark.split("|")) for mark in self.marks.split())


_DATED = tuple(
    Layout(**facts | {"name": name, "sides": tuple(facts.get("sides", _HOSTED))})
    for name, facts in load("layouts.toml").items()
)
# Results without dates or rounds are in the order of their rows.
_ANY_RESULT = "home_score|home_points|home_goals|score|result|winner"
GAME_LAYOUTS = _DATED + tuple(
    replace(layout, needs=layout.needs.replace("date|round", _ANY_RESULT))
    for layout in _DATED
    if not layout.marks
)
# A file of prices may leave the date to the schedule.
ODDS_LAYOUTS = tuple(
    replace(layout, needs=layout.needs.removeprefix("date|round ")) for layout in _DATED if not layout.lookup
)
# Among prices on offer, a bare `total` cannot be the points scored.
QUOTE_LAYOUTS = tuple(
    replace(layout, headings={"total_line": "totalline totalpoint overunder ou total", **layout.headings})
    if not layout.marks
    else layout
    for layout in ODDS_LAYOUTS
)


def folded(header: Sequence[str]) -> list[str]:
    """The headings for comparison, without the numbers that Polars and pandas add to a repeated one."""
    first_uses = (re.sub(r"\.\d$", "", heading) for heading in header)
    names = (first if first in header else heading for first, heading in zip(first_uses, header, strict=True))
    return [fold(_RENAMED.sub("", name[:60]).replace("<", "below")) for name in names]


def column_keys(sheet: Sheet) -> list[str]:
    """A distinct name for each column, as layouts.toml writes them."""
    if not sheet.headed:
        return [str(number + 1) for number in range(len(sheet.header))]
    keys, uses = [""], Counter[str]()
    for name in folded(sheet.header):
        keys.append(f"{name}{uses[name] or ''}" if name else f"{keys[-1]}>")
        uses[name] += 1
    return keys[1:]


def locate(sheet: Sheet, keys: Sequence[str], layout: Layout, chosen: Mapping[str, str]) -> dict[str, int]:
    """The column of each field, from 0. `chosen` has the user's key, or "none", for headings of ours."""
    renamed = {keys.index(key): ours for ours, key in chosen.items() if key in keys}
    names = folded(sheet.header) if sheet.headed else keys
    candidates = []
    for column, (key, name) in enumerate(zip(keys, names, strict=True)):
        if column in renamed:
            found = [Meaning((-2, 0), each.field) for each in layout.meanings(renamed[column])]
        else:
            # PuckLineOdds after PuckLine stands where a blank heading would.
            before = names[column - 1] if column else ""
            sequel = f"{before}>" if before and name != before and name.startswith(before) else key
            found = layout.meanings(name) + [each for each in layout.meanings(sequel) if each.rank[0] < 0]
        candidates += [(each.rank, column, each) for each in found]
    refused = {each.field for ours, key in chosen.items() if key == "none" for each in layout.meanings(ours)}
    fields: dict[str, int] = {}
    for _, column, (_, field, guess) in sorted(candidates, key=lambda candidate: candidate[:2]):
        if field in fields or field in refused:
            continue
        if not guess or sheet.share(column, guess["values"]) >= guess.get("share", 0.8):
            fields[field] = column
    if layout.sides:
        _add_by_contents(sheet, layout, fields, refused)
    if layout.sides and not layout.by_team and fields.keys() >= {*_HOSTED}:
        _add_twin_scores(names, fields)
    if layout.sides:
        _settle_rivals(names, fields)
        by_price = {"outcome", "price"} <= {*fields} and (
            layout.hosted or "market" in fields or "point" in fields
        )
        fields = {field: column for field, column in fields.items() if by_price or field not in _OF_A_PRICE}
    for kind in SCORE_KINDS:  # the user's choice of score leaves no doubt
        if fields.get(f"home_{kind}") in renamed:
            rivals = {f"{side}_{other}" for side in _HOSTED for other in SCORE_KINDS if other != kind}
            fields = {field: column for field, column in fields.items() if field not in rivals}
    return dict(sorted(fields.items(), key=lambda field: field[1]))


def _settle_rivals(names: Sequence[str], fields: dict[str, int]) -> None:
    """Where a heading has two meanings, keep the one that the other columns bear out."""

    def scores() -> list[str]:
        return sorted(field for field in fields if field.partition("_")[2] in SCORE_KINDS)

    for field, other in (("home_score", "away_score"), ("away_score", "home_score")):
        if (
            other not in fields
            and field in fields
            and names[fields[field]] in ("pf", "pa")
            and len(scores()) > 1
        ):
            del fields[field]  # personal fouls, or plate appearances
    if [field[:4] for field in scores()] == ["away", "home"]:  # as in Home Goals and Away Score
        away, home = scores()
        fields[home.replace("home", "away")] = fields.pop(away)
    if fields.get("home") in [fields[field] for field in scores()]:  # Tm
        del fields["home"]
    if (
        "start_time" in fields
        and fields["start_time"] == fields.get("date")
        and "date" in names[fields["date"]]
    ):
        del fields["start_time"]


def _add_by_contents(sheet: Sheet, layout: Layout, fields: dict[str, int], refused: Collection[str]) -> None:
    """A column of OT and SO, say, shows what it is under any heading."""
    if (layout.marks and not layout.first_is_home) or {"date"} < {*layout.lacks(fields), "date"}:
        return
    known = {*refused, *(field.partition("_")[0] for field in fields if not field.startswith(_HOSTED))}
    known |= {"site"} if not layout.by_team else set()
    known |= {"date"} if "month" in fields else set()
    for column in sorted(set(range(len(sheet.header))) - set(fields.values())):
        first = sheet.sample(column, 1)
        for field, (every, some) in VOCABULARY["contents"].items():
            likely = field not in known and first and re.search(every, first[0][:200].lower())
            if likely and sheet.share(column, every) == 1 and sheet.share(column, some):
                fields[field] = column
                known.add(field)


def _add_twin_scores(names: Sequence[str], fields: dict[str, int]) -> None:
    """Two columns that are both headed Score, or Pts, follow the order of the teams."""
    for kind in SCORE_KINDS:
        twins = [n for n, name in enumerate(names) if (kind,) in cut(name) or (kind, name) == ("goals", "r")]
        if len(twins) == 2 and f"home_{kind}" not in fields:
            sides = sorted(_HOSTED, key=fields.__getitem__)
            fields |= {f"{side}_{kind}": column for side, column in zip(sides, twins, strict=True)}
            if fields.get("score") in twins:
                del fields["score"]
