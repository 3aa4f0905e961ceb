"""The screens of a review: the seat menu, progress, the overview, a mistake and a retry."""
