"""Safe landing on unprepared ground, for PX4 and ROS 2."""
