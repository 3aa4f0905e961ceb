"""Who is connected, and what waits to be sent to them."""
