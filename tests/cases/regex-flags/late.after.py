import re


def _tf1_lib_flags_first(pattern):
    """Flags such as (?i) counted for the whole pattern wherever they stood, and must now lead."""
    if not isinstance(pattern, str):
        return pattern
    found = []

    def without_flags(match):
        found.append(match[1] or "")
        return "" if match[1] else match[0]

    rest = re.sub(r"(?s)\\.|\[\^?\]?(?:\\.|[^]\\])*\]|\(\?([aiLmsux]+)\)", without_flags, pattern)
    return f"(?{''.join(sorted(set(''.join(found))))}){rest}" if any(found) else pattern


WORD = r"\w+(?u)"
found = re.findall(_tf1_lib_flags_first(WORD), "a"), re.match("(?i)a", "A")
