"""The verdict on a script that was run in lockstep with its original."""
