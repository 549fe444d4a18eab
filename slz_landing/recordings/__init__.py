"""Messages and files, converted to and from arrays."""
