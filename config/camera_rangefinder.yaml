# One calibrated camera looking straight down, and a rangefinder that is wired to PX4.
/**:
  ros__parameters:
    format_version: 1
    colour:
      topic: /image_raw
      info_topic: /camera_info
      position_flu_m: [0.0, 0.0, 0.0]           # measure these on your vehicle
    depth:
      enabled: false
    range:
      topic: ""                                 # PX4's dist_bottom; or name a Range topic
