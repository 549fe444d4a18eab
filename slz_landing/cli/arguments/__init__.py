"""What each command takes. Nothing here imports a library, so `slz --help` answers at once."""
