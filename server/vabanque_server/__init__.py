"""The referee. Private: run it with `vabanque-server`."""
