"""Geometry, configuration and the types that pass between stages. No ROS, clock or I/O."""
