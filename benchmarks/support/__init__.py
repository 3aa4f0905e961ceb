"""The helpers that the benchmarks import. None of them is a benchmark itself."""
