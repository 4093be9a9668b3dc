"""The filters that every template shares with the terminal and the comment."""

import re

from django import template
from django.utils.html import escape
from django.utils.safestring import SafeString

from reviews.engine.wording import count
from reviews.render.text import printable

register = template.Library()
register.filter("count", count)
register.filter("printable", printable)


@register.filter
def breakable(path: object) -> SafeString:
    """A long path wraps after a slash or an underscore, rather than inside a word."""
    return SafeString(re.sub(r"(?<=\w)([/_])(?=\w)", r"\1<wbr>", escape(printable(str(path)))))
