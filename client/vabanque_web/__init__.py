"""This package holds the browser's page. The server reads its files as package data."""
