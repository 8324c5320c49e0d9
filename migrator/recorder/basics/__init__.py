"""What all hooks build on."""
