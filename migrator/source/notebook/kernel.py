"""The kernel of a notebook, which says what Python it ran on."""

import re

# A quotation mark inside a cell is escaped, so these match only the notebook's own fields.
_PYTHON_2 = re.compile(r'("(?:name|pygments_lexer)":\s*"i?python|"display_name":\s*"Python )2"')
_PYTHON_3 = re.compile(r'"(?:name|pygments_lexer)":\s*"i?python3"')


def is_python_2(text: str, stated: str | None) -> bool:
    return not _PYTHON_3.search(text) and (stated == "2" or bool(_PYTHON_2.search(text)))


def with_python_3(text: str) -> str:
    return _PYTHON_2.sub(r'\g<1>3"', text)
