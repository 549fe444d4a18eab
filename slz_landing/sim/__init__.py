"""Scenes, sensors, a vehicle and an autopilot stand-in, with scoring."""
