"""The templates, with all that every page needs."""

import contextlib
import os
import re
from functools import cache
from importlib.metadata import version
from typing import Any

import jinja2
from platformdirs import user_cache_path

from priorline.core.writing import write_whole
from priorline.report.palette import FONT, PALETTE
from priorline.report.wording import FILTERS


class _UnindentedLoader(jinja2.PackageLoader):
    """Indentation would be a tenth of a large page."""

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, Any]:
        source, path, is_current = super().get_source(environment, template)
        return re.sub(r"(?m)^ +", " ", source), path, is_current


@cache
def templates() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=_UnindentedLoader("priorline.report"),
        bytecode_cache=_compiled_templates(),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    environment.filters.update(FILTERS)
    environment.globals.update(vega_script=vega_script, palette=PALETTE, font=FONT)
    return environment


def _compiled_templates() -> jinja2.BytecodeCache | None:
    """Compiling the templates takes as long as filling them in."""
    folder = user_cache_path("priorline") / "templates"
    with contextlib.suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return jinja2.FileSystemBytecodeCache(str(folder)) if os.access(folder, os.W_OK) else None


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
