"""What a page says, with no browser."""

import html
import json
import re


def text_of(markup):
    shown = re.sub(r"<(script|style).*?</\1>", "", markup, flags=re.DOTALL)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", shown)).split())


def words(path, section=None):
    """What a reader sees, in all or in one section."""
    markup = path.read_text("utf-8")
    return text_of(re.search(f'<section id="{section}".*?</section>', markup, re.S)[0] if section else markup)


def data(path):
    return json.loads(re.search(r'id="data">(.*?)</script>', path.read_text("utf-8"))[1])
