"""`--native`: rewrites programs, and keeps each rewrite that its runs agree with."""
