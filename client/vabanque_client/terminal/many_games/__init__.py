"""This package reviews many games of one player, for `vabanque --review` of a folder or server."""
