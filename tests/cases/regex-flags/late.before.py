import re

WORD = r"\w+(?u)"
found = re.findall(WORD, "a"), re.match("(?i)a", "A")
