"""This package turns ended games into results and ratings."""
