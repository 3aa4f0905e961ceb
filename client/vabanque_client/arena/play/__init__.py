"""How games are run. The rest of the arena uses `runner`, `job` and `conduct`."""
