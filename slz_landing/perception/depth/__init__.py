"""What shape the ground has, from depth."""
