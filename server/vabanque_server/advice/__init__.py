"""This package queues hints and reviews for their child process, and keeps uploaded records."""
