"""What is to be migrated, and how it is listed and read."""
