"""This package connects the referee to the network, with Trio and sockets."""
