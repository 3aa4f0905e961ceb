"""How games are run, from a `Job` to its `Outcome`. The way in is `runner`."""
