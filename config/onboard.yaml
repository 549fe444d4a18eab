# Copy this file, change it, and start with
#   ros2 launch slz_landing onboard.launch.py config:=my_drone.yaml
# These are the defaults, and any key may be left out. Lengths are in metres.
# docs/parameters.md lists every parameter, with its unit and range.
/**:
  ros__parameters:
    format_version: 1

    # ---- Set these: your topics, how the sensors are mounted, and the vehicle's size.

    colour:
      enabled: true                             # false if there is only a depth camera
      topic: /camera/color/image_raw            # or .../compressed
      info_topic: /camera/color/camera_info
      position_flu_m: [0.0, 0.0, 0.0]           # forward, left, up of PX4's body origin
      rotation_rpy_deg: [0.0, 0.0, 0.0]         # zero: straight down, top of the image to the nose

    depth:
      enabled: true                             # false if there is only a colour camera
      topic: /camera/depth/image_rect_raw       # or .../compressedDepth
      info_topic: /camera/depth/camera_info
      position_flu_m: [0.0, 0.0, 0.0]
      rotation_rpy_deg: [0.0, 0.0, 0.0]
      max_range_m: 20.0                         # under 17.5, lower flight.survey_height_m too

    range:
      topic: /rangefinder/range                 # while it is silent, PX4's dist_bottom is used
      position_flu_m: [0.0, 0.0, 0.0]

    vehicle:
      footprint_radius_m: 0.5                   # gear and propellers
      gear_height_m: 0.15                       # of the body origin, when landed

    # ---- Most vehicles leave the rest as it is.

    px4:
      namespace: ""                             # what precedes /fmu in its topics
      system_id: 1                              # MAV_SYS_ID

    frames:
      world: odom                               # our name for PX4's local frame
      base_link: false                          # true: publish it on /tf, if nothing else does

    flight:
      survey_height_m: 14.0                     # at most 80% of depth.max_range_m
      search_radius_m: 80.0                     # the geofence, around where the landing began
      force_landing: true                       # false: ask for Hold when time runs out

    triggers:                                   # besides the slz/land service; 0 is off
      switch_aux: 0                             # N of RC_MAP_AUXN
      battery_below: 0.0                        # share of full charge: 0.25 is 25%
