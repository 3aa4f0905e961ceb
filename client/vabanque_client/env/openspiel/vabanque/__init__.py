"""Vabanque as OpenSpiel wants it."""
