"""This package does client networking: discovery, local servers, TLS and reconnecting sessions."""
