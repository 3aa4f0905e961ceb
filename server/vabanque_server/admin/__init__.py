"""This package is `vabanque-admin`, which runs the host's commands beside the server."""
