"""This package holds the helpers that the benchmarks import. None of them is a benchmark itself."""
