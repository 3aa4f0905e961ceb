"""This package models the tournaments of a server, as this player knows them."""
