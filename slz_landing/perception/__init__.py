"""From sensor frames to evidence about the ground."""
