"""Charts as files that need no network."""

from pathlib import Path

import vl_convert

from priorline.core.writing import write_whole
from priorline.errors import PriorlineError
from priorline.report.charts.shapes import Chart
from priorline.report.replacing import check_replaceable
from priorline.report.templating import templates

PICTURES = (".png", ".svg", ".html")


def save_chart(chart: Chart, path: str | Path) -> None:
    """Write a chart as PNG, SVG or a web page, by the ending of the file's name.

    >>> priorline.save_chart(priorline.chart(priorline.shrink("4-1", league="nfl")), "record.svg")
    """
    path = Path(path).expanduser()
    if path.suffix.lower() not in PICTURES:
        raise PriorlineError(f"Cannot draw to {path.name!r}. End its name in one of {', '.join(PICTURES)}.")
    check_replaceable(path)
    match path.suffix.lower():
        case ".html":
            # Altair's own page would let a team's name close its script.
            page = templates().get_template("chart.html").render(spec=chart.to_dict(), title=path.stem)
            write_whole(path, page)
        case ".png":
            write_whole(path, vl_convert.vegalite_to_png(chart.to_dict(), scale=2))
        case ".svg":
            write_whole(path, vl_convert.vegalite_to_svg(chart.to_dict()))
