"""Runs before tests/conftest.py imports anything."""

import os
import sys

# Without cached bytecode, each of pytest's workers and of the tests' hundreds of processes would
# compile our source again, and each worker would rewrite the asserts of all Hypothesis.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
# The workers fill the cores already, and idle BLAS threads spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
