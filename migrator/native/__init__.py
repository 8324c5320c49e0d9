"""`--native`: turns a graph and its runs into functions and modules, by what a survey saw."""
