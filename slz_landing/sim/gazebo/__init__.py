"""Scenes as Gazebo worlds, and flights in them."""
