"""Turn a question's text into HTML, for print."""

import re
from functools import cache

from markupsafe import Markup

from tools.course.pages import rendering

_MATHS = re.compile(r"(\$\$?)[^$]+\1")
_BEFORE_PUNCTUATION = re.compile(r'<math[^>]*display="inline">(?:(?!</math>).)*</math>[.,:?]')


@cache
def html(text: str) -> Markup:
    # A raised prime is too small to see in some fonts.
    primed = _MATHS.sub(lambda maths: maths[0].replace("'", r"\text{′}"), text)
    page = str(rendering.markdown(primed))
    return Markup(_BEFORE_PUNCTUATION.sub(r'<span class="whole">\g<0></span>', page))
