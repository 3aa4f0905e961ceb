"""The rooms, and the lobby that holds them."""
