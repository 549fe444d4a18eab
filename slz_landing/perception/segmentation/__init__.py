"""What the ground is made of, from colour."""
