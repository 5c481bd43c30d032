"""Pages and pictures as files that need no network."""

import contextlib
import os
from functools import cache
from importlib.metadata import version
from pathlib import Path

import jinja2
from platformdirs import user_cache_path

from priorline.errors import PriorlineError
from priorline.report.charts.shapes import Chart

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
    """Write a chart as PNG, SVG or a web page, by the ending of the file's name."""
    path = Path(path).expanduser()
    match path.suffix.lower():
        case ".html":
            # Altair's own page would let a team's name close its script.
            page = templates().get_template("chart.html").render(spec=chart.to_dict(), title=path.stem)
            write_whole(path, page)
        case ".png" | ".svg" as ending:
            chart.save(path, format="png" if ending == ".png" else "svg", scale_factor=1 + (ending == ".png"))
        case _:
            raise PriorlineError(
                f"Cannot draw to {path.name!r}. End its name in one of {', '.join(PICTURES)}."
            )


def write_whole(path: Path, text: str) -> None:
    """Replace the file in one step, so that a full disk or a reader never meets half of it."""
    if not path.parent.is_dir() or path.is_dir():
        raise PriorlineError(f"Cannot write {path}. Name a file in a folder that exists.")
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_text(text, "utf-8")
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def vega_script() -> str:
    """The libraries that draw charts in a browser. Bundling them takes seconds, so the result is kept."""
    kept = user_cache_path("priorline") / f"vega-{version('vl-convert-python')}.js"
    with contextlib.suppress(OSError):
        return kept.read_text("utf-8")
    import vl_convert

    script: str = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    with contextlib.suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        write_whole(kept, script)
    return script
