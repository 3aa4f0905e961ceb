"""This package adapts Vabanque to OpenSpiel."""
