"""For the manual's site: list the public names on the reference page, and show their examples as code."""

import inspect
import re

import griffe

import priorline

EXAMPLE = re.compile(r"(^(>>>|\.\.\.) .*\n?)+", re.MULTILINE)


def on_page_markdown(markdown, **_):
    """A hook of MkDocs."""
    public = [getattr(priorline, name) for name in sorted(priorline.__all__)]
    sections = [
        f"## {heading}\n\n" + "\n".join(f"::: {it.__module__}.{it.__name__}\n" for it in filter(kind, public))
        for heading, kind in (("Functions", inspect.isfunction), ("Classes", inspect.isclass))
    ]
    return markdown.replace("<!-- every public name -->", "\n".join(sections))


class Examples(griffe.Extension):
    def on_instance(self, *, obj, **_):
        if obj.docstring:
            obj.docstring.value = EXAMPLE.sub(
                lambda lines: f"```pycon\n{lines[0].rstrip()}\n```\n", obj.docstring.value
            )
