"""rosbag2 and ROS 1 bags, read and written with no ROS installed."""

ROS1_ENDINGS, ROS2_ENDINGS = (".bag", ".active"), (".mcap", ".db3")
