"""This package seats standing bots: the programs that stay on, and take invitations."""
