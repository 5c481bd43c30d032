"""Pages and pictures as files that need no network."""

import contextlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

import jinja2
import vl_convert
from platformdirs import user_cache_path

from priorline.core.writing import write_whole
from priorline.errors import PriorlineError
from priorline.report.charts.shapes import Chart
from priorline.report.replacing import check_replaceable

PICTURES = (".png", ".svg", ".html")


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("priorline.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.globals["vega_script"] = vega_script
    return environment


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


def vega_script() -> str:
    """The libraries that draw charts in a browser. Bundling them takes seconds, so the result is kept."""
    kept = user_cache_path("priorline") / f"vega-{version('vl-convert-python')}.js"
    with contextlib.suppress(OSError):
        return kept.read_text("utf-8")
    script: str = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    with contextlib.suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        write_whole(kept, script)
    return script
