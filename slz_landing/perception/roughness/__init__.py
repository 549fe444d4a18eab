"""How uneven the ground is, from one camera: measured by parallax, and learned from textons."""
