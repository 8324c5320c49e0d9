"""The LibCST pass: carries out reshapes and block edits, on excerpts of the code that changes.

LibCST is slow on whole files, fails on deep ones and drops some form feeds. So an excerpt has a
hole for each operand or statement that is only carried along, and what LibCST makes of it is a
template again. Import this package only for a file that needs it: that takes longer than most
files do.
"""
