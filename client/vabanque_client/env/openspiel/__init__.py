"""The games as OpenSpiel wants them."""
