"""This package adapts Riffifi to OpenSpiel."""
