"""How the camera moves over the ground, from colour."""
