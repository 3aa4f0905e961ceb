"""The two ways to show the shell: full screen, and line by line."""
