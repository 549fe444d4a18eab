"""Thin rclpy wiring around the core."""
