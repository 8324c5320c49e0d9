"""The plain types that all parts share."""
