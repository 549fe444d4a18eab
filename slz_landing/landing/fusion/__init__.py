"""Folding one frame's evidence into the map's layers.

Kernels take positions in metres from the map's south-west corner.
"""
