"""Which files a page or a picture may replace."""

from pathlib import Path

from priorline.errors import PriorlineError

OWN_PAGE = ("a page that priorline wrote", b"default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'")
SIGNATURES = {
    ".html": OWN_PAGE,  # by the policy in templates/head.html
    ".htm": OWN_PAGE,
    ".png": ("a PNG picture", b"\x89PNG"),
    ".svg": ("an SVG picture", b"<svg"),
}
SIGNED_WITHIN = 1024  # bytes


def check_replaceable(path: Path) -> None:
    """A page or a picture replaces only an earlier one. An input, such as a saved web table, is neither."""
    if not path.is_file():
        return
    kind, signature = SIGNATURES[path.suffix.lower()]
    with path.open("rb") as file:
        start = file.read(SIGNED_WITHIN)
    if start and signature not in start:
        raise PriorlineError(f"{path} exists and is not {kind}. Choose another name, or delete it first.")
