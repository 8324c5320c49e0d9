import re


def find(word, text):
    return re.search("(?i)a", text), re.search(word, text)
