"""The wire format: the frames, messages and addresses that a server and its clients exchange."""
