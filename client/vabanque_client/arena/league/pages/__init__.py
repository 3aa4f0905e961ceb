"""This package writes a league's HTML: the report, and a page of feedback for each student."""
