"""The code that differs by operating system, and that both the server and the client need."""
