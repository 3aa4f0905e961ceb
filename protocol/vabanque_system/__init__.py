"""This package holds the operating-system-specific code that both server and client need."""
