# An OAK-D looking straight down, under depthai_ros_driver's default names.
# Its depth is noisy beyond a few metres, so sites are checked from lower than by default.
/**:
  ros__parameters:
    format_version: 1
    colour:
      topic: /oak/rgb/image_raw
      info_topic: /oak/rgb/camera_info
      position_flu_m: [0.0, 0.0, 0.0]           # measure these on your vehicle
    depth:
      topic: /oak/stereo/image_raw
      info_topic: /oak/stereo/camera_info
      position_flu_m: [0.0, 0.0, 0.0]
      max_range_m: 12.0
      noise_growth_per_m: 0.002                 # 0.125 px of disparity, 75 mm apart, at 1280x720
    flight:
      survey_height_m: 9.0
      check_height_m: 4.0
