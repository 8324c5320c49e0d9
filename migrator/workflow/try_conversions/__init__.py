"""`--eager --verify`: tries each conversion, and keeps those that the tests find equivalent."""
