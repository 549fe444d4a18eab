# A RealSense D455 looking straight down, under realsense2_camera's default names.
# Its depth is noisy beyond a few metres, so sites are checked from lower than by default.
/**:
  ros__parameters:
    format_version: 1
    colour:
      topic: /camera/camera/color/image_raw
      info_topic: /camera/camera/color/camera_info
      position_flu_m: [0.0, 0.0, 0.0]           # measure these on your vehicle
    depth:
      topic: /camera/camera/depth/image_rect_raw
      info_topic: /camera/camera/depth/camera_info
      position_flu_m: [0.0, 0.0, 0.0]
      max_range_m: 12.0
      noise_growth_per_m: 0.002                 # 0.08 px of disparity, 95 mm apart, at 848x480
    flight:
      survey_height_m: 9.0
      check_height_m: 4.0
