"""`vabanque-admin`: the host's commands, run beside the server."""
