"""Turn a question's text into HTML, for print."""

import re
from functools import cache

from markupsafe import Markup

from tools.course.pages import rendering

_BEFORE_PUNCTUATION = re.compile(r"<math>(?:(?!</math>).)*</math>[.,:?]")


@cache
def html(text: str) -> Markup:
    page = str(rendering.markdown(text))
    return Markup(_BEFORE_PUNCTUATION.sub(r'<span class="whole">\g<0></span>', page))
