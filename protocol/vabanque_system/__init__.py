"""What differs by operating system, where both the server and the client need it."""
