"""The colours of the charts and the page. Blue and orange stay apart in every common colour blindness."""

from typing import NamedTuple


class Colour(NamedTuple):
    light: str
    dark: str


# Charts are drawn in the light colours. The page's style sheet swaps each for its dark twin.
PALETTE = {
    "paper": Colour("#f7f6f2", "#111418"),
    "card": Colour("#ffffff", "#1a1e24"),
    "ink": Colour("#191c20", "#eceef1"),
    "muted": Colour("#5b626c", "#a1a9b4"),
    "rule": Colour("#e2e1db", "#2e343d"),
    "grey": Colour("#a9aeb6", "#626b77"),
    "blue": Colour("#1b5fb4", "#79b2f7"),
    "orange": Colour("#b4500a", "#f5a55c"),
}

CARD, INK, MUTED, RULE, GREY, BLUE, ORANGE = (
    PALETTE[name].light for name in ("card", "ink", "muted", "rule", "grey", "blue", "orange")
)
FONT = "Inter, system-ui, Helvetica, Arial, sans-serif"
