"""The screens of a review: whose, its progress, its overview, a mistake, and playing on."""
