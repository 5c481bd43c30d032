"""The look that all charts share, and the plain shapes that several are made of."""

from typing import Any, cast

import altair as alt
import polars as pl

from priorline.report.palette import BLUE, CARD, FONT, GREY, INK, MUTED, ORANGE, RULE

Chart = alt.LayerChart | alt.FacetChart

WIDTH, HEIGHT, ROW = 560, 260, 20
LABELS = {"labelColor": MUTED, "labelFontSize": 12}
THEME: dict[str, Any] = {
    "font": FONT,
    "background": CARD,
    "view": {"stroke": None},
    "mark": {"color": BLUE, "aria": False},
    "text": {"color": INK, "fontSize": 11},
    "range": {"category": [BLUE, ORANGE, INK]},
    "title": {"anchor": "start", "color": INK, "fontSize": 16, "subtitleColor": MUTED, "offset": 14},
    "header": {"labelColor": INK, "labelFontSize": 12, "labelFontWeight": 600, "labelAnchor": "start"},
    "legend": {**LABELS, "orient": "top", "title": None, "labelLimit": 0, "symbolOpacity": 1, "offset": 10},
    "axis": {
        **LABELS,
        "titleColor": MUTED,
        "titleFontSize": 12,
        "titleFontWeight": 400,
        "titlePadding": 8,
        "domain": False,
        "ticks": False,
        "gridColor": RULE,
        "labelPadding": 6,
        "labelLimit": 420,
    },
    "axisQuantitative": {"tickCount": 6},
}


class _ShownAsPicture(alt.TopLevelMixin):
    """In a notebook, Altair's own renderer would need the network, and let a team's name close its script."""

    def _repr_mimebundle_(self, *args: Any, **options: Any) -> Any:
        with alt.renderers.enable("svg"):
            return super()._repr_mimebundle_(*args, **options)


class _Layers(_ShownAsPicture, alt.LayerChart):
    pass


class _Panels(_ShownAsPicture, alt.FacetChart):
    pass


def layered(frame: pl.DataFrame, *layers: alt.Chart, rows: int | None = None) -> alt.LayerChart:
    """The layers over one table. As CSV it is a third the size of JSON, and has no limit on its rows."""
    types = {
        name: "number" if dtype.is_numeric() else "date" if dtype == pl.Date else "string"
        for name, dtype in frame.schema.items()
    }
    text = frame.with_columns(pl.col(pl.Float64).round(4)).write_csv()
    data = alt.InlineData(values=text, format=alt.CsvDataFormat(type="csv", parse=types))
    return _Layers(data=data, layer=list(layers), width=WIDTH, height=ROW * rows if rows else HEIGHT)


def series(label: str) -> alt.ColorDatum:
    """An entry in the legend. Entries take blue, orange and ink in the order of their layers."""
    return alt.ColorDatum(label)


def guide(**position: Any) -> alt.Chart:
    """A line across the chart at one `x` or `y`."""
    once = alt.Chart().transform_aggregate(rows="count()")
    line: alt.Chart = once.mark_rule(color=GREY)
    return line.encode(**{axis: alt.datum(at) for axis, at in position.items()})


def by_label() -> alt.Chart:
    """A row for each `label`, in the table's order."""
    return alt.Chart().encode(y=alt.Y("label:N", sort=None, title=None))


def tip(name: str, title: str, style: str) -> alt.Tooltip:
    return alt.Tooltip(name, type="quantitative", title=title, format=style)


def intervals(
    frame: pl.DataFrame,
    axis: str,
    style: str,
    *,
    at: float | None = None,
    names: tuple[str, str] | None = None,
) -> alt.LayerChart:
    """Each `label`'s `value` from `low` to `high`. With two `names`, a diamond marks its `other` value."""
    x = alt.X("value:Q", title=axis, axis=alt.Axis(format=style), scale=alt.Scale(zero=False))
    tips = [
        alt.Tooltip("label:N", title=" "),
        *(tip(it, it.title(), style) for it in ("value", "low", "high")),
    ]
    bars = by_label().mark_rule(strokeWidth=7, strokeCap="round", opacity=0.28, color=BLUE)
    dots = by_label().mark_circle(size=70, opacity=1).encode(x, tooltip=tips)
    layers = [bars.encode(x="low:Q", x2="high:Q"), dots]
    if names:
        diamonds = by_label().mark_point(shape="diamond", filled=True, size=80, opacity=1)
        layers[1:] = [
            dots.encode(color=series(names[0])),
            diamonds.encode(x="other:Q", color=series(names[1])),
        ]
    return layered(frame, *([] if at is None else [guide(x=at)]), *layers, rows=max(frame.height, 3))


def bars(frame: pl.DataFrame, axis: str, style: str) -> alt.LayerChart:
    """Each `label`'s `value`, from zero. It is written out too, as the `figure` if there is one."""
    rows = by_label().encode(x=alt.X("value:Q", title=axis, axis=alt.Axis(format=style)))
    figures = rows.transform_calculate(end="max(datum.value, 0)").mark_text(align="left", dx=5)
    text = alt.Text("figure:N") if "figure" in frame else alt.Text("value:Q", format=style)
    return layered(frame, rows.mark_bar(), figures.encode(x="end:Q", text=text), rows=frame.height + 1)


def for_each_team(chart: alt.LayerChart, teams: int) -> Chart:
    """A chart of one team, repeated in small for each team of its table."""
    if teams == 1:
        return chart
    panel = alt.LayerChart(layer=chart.layer, width=190, height=110)
    return _Panels(
        data=chart.data,
        spec=panel,
        facet=alt.Facet("team:N", title=None),
        columns=4,
        spacing=18,
        resolve=alt.Resolve(axis=alt.AxisResolveMap(x="independent")),
    )


def finished(chart: Chart, title: str = "", subtitle: str = "") -> Chart:
    themed = chart.configure(**THEME)
    return cast(
        Chart, themed.properties(title=alt.Title(title, subtitle=subtitle), padding=16) if title else themed
    )
