"""PX4's offboard protocol, as plain data in and out. North-east-down exists only here."""
