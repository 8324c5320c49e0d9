"""The code that is written into users' projects."""
