"""Support modules: who imports what from them, and what they must hold."""
