# Copy this file, change it, and start with
#   ros2 launch slz_landing onboard.launch.py config:=my_drone.yaml
# These are the defaults. docs/parameters.md lists every parameter, with its range.
/**:
  ros__parameters:
    format_version: 1

    colour:
      enabled: true
      topic: /camera/color/image_raw            # or .../compressed
      info_topic: /camera/color/camera_info
      position_flu_m: [0.0, 0.0, 0.0]           # forward, left, up of PX4's body origin
      rotation_rpy_deg: [0.0, 0.0, 0.0]         # zero: straight down, top of the image to the nose

    depth:
      enabled: true
      topic: /camera/depth/image_rect_raw       # or .../compressedDepth
      info_topic: /camera/depth/camera_info
      position_flu_m: [0.0, 0.0, 0.0]
      rotation_rpy_deg: [0.0, 0.0, 0.0]
      max_range_m: 20.0

    range:
      topic: /rangefinder/range                 # while it is silent, PX4's dist_bottom is used

    vehicle:
      footprint_radius_m: 0.5                   # gear and propellers
      gear_height_m: 0.15                       # of the body origin, when landed

    flight:
      search_radius_m: 80.0                     # the geofence, around where the landing began
      force_landing: true                       # false: ask for Hold when time runs out

    triggers:                                   # besides the slz/land service; 0 is off
      switch_aux: 0                             # N of RC_MAP_AUXN
      battery_below: 0.0
