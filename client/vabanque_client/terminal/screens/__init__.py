"""What the player can be looking at, one screen a module."""
