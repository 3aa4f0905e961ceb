"""The client's networking: discovery, local servers, TLS and reconnecting sessions."""
