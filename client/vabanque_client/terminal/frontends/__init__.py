"""The front ends show the shell in two ways: full screen, and line by line."""
