"""The one typed configuration: source of the ROS parameters, their checks and their reference."""

from typing import Annotated, Any, Literal, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator, model_validator

_Offset = Annotated[float, Field(ge=-3.0, le=3.0)]
_Turn = Annotated[float, Field(ge=-360.0, le=360.0)]
Position = tuple[_Offset, _Offset, _Offset]
Turns = tuple[_Turn, _Turn, _Turn]
_FRAME_NAME = r"^[A-Za-z][A-Za-z0-9_/]*$"


def _number(default: float, low: float, high: float, description: str) -> Any:
    return Field(default, ge=low, le=high, description=description)


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _as_typed(cls, value: object, about: ValidationInfo) -> object:
        field = cls.model_fields[str(about.field_name)]
        if value is None:
            if isinstance(field.default, _Section):  # Each of its keys is commented out.
                return {}
            raise ValueError("has no value")
        items = value if isinstance(value, list | tuple) else [value]
        if field.annotation is not bool and any(isinstance(item, bool) for item in items):
            raise ValueError("cannot be true or false")
        is_choice = get_origin(field.annotation) is Literal and isinstance(value, str)
        return str(value).lower() if is_choice else value


class Px4Config(_Section):
    namespace: str = Field(
        default="", description="What precedes /fmu in PX4's topics, such as /px4_1"
    )
    system_id: int = _number(1, 1, 255, "PX4's MAV_SYS_ID")
    external_vision: bool = Field(
        default=False, description="Send PX4 the camera's velocity, for EKF2_EV_CTRL=4"
    )


class CameraConfig(_Section):
    enabled: bool = Field(default=True, description="Whether this camera is fitted")
    topic: str = Field(
        default="/camera/color/image_raw",
        description="Image topic; CompressedImage if it ends in /compressed or /compressedDepth",
    )
    info_topic: str = Field(default="/camera/color/camera_info", description="CameraInfo topic")
    rectified: bool = Field(
        default=False, description="Whether the driver has already removed distortion"
    )
    position_flu_m: Position = Field(
        default=(0.0, 0.0, 0.0),
        description="Lens position: forward, left and up of PX4's body origin",
    )
    rotation_rpy_deg: Turns = Field(
        default=(0.0, 0.0, 0.0),
        description="Turns about the forward, left and up axes, from looking straight down "
        "with the top of the image toward the nose",
    )


class DepthConfig(CameraConfig):
    topic: str = Field(
        default="/camera/depth/image_rect_raw",
        description=CameraConfig.model_fields["topic"].description,
    )
    info_topic: str = Field(default="/camera/depth/camera_info", description="CameraInfo topic")
    model: str = Field(
        default="", description="Path of an accessibility model; empty for the shipped one"
    )
    cloud_axis: Literal["none", "x", "z"] = Field(
        default="none",
        description="If the topic is a PointCloud2: its axis that points at the ground. "
        "With x, its z is the top of the image; with z, it is a camera's optical frame",
    )
    cloud_view_deg: float = _number(
        70.0, 30.0, 120.0, "The side of the square view cut from a cloud"
    )
    max_range_m: float = _number(20.0, 8.0, 500.0, "Returns beyond this are discarded")
    noise_m: float = _number(0.005, 0.0, 0.1, "Standard deviation of depth at close range")
    noise_growth_per_m: float = _number(
        0.0002, 0.0, 0.01, "Times the range squared, it adds to the deviation of depth"
    )

    @property
    def is_cloud(self) -> bool:
        return self.cloud_axis != "none"


class RangeConfig(_Section):
    topic: str = Field(
        default="/rangefinder/range",
        description="Downward Range topic; while silent, dist_bottom is used",
    )
    position_flu_m: Position = Field(
        default=(0.0, 0.0, 0.0),
        description="Rangefinder position: forward, left and up of PX4's body origin",
    )


class FramesConfig(_Section):
    world: str = Field(
        default="odom",
        pattern=_FRAME_NAME,
        description="Name of PX4's local frame; change it if your own odom is another frame",
    )
    base_link: bool = Field(
        default=False, description="Publish base_link on tf; only if nothing else does"
    )

    @field_validator("world")
    @classmethod
    def _is_no_child(cls, name: str) -> str:
        if name == "base_link" or name.startswith(
            ("slz_body", "slz_ground", "slz_colour", "slz_depth")
        ):
            raise ValueError("is the name of a frame within it")
        return name


class VehicleConfig(_Section):
    footprint_radius_m: float = _number(0.5, 0.1, 3.0, "Radius that holds gear and propellers")
    gear_height_m: float = _number(0.15, 0.0, 1.0, "Height of the body origin when landed")
    max_slope_deg: float = _number(8.0, 1.0, 20.0, "Steepest ground to accept")
    max_step_m: float = _number(0.1, 0.03, 0.4, "Largest bump or hollow to accept")


class SiteConfig(_Section):
    margin_m: float = _number(0.6, 0.3, 10.0, "Good ground demanded around the footprint")
    person_margin_m: float = _number(2.5, 2.0, 15.0, "Least gap between the footprint and a person")


class FlightConfig(_Section):
    cruise_speed_mps: float = _number(3.0, 0.5, 5.0, "Fastest sideways flight")
    climb_speed_mps: float = _number(2.0, 0.5, 3.0, "Fastest climb")
    descent_speed_mps: float = _number(1.5, 0.5, 3.0, "Fastest descent")
    touchdown_speed_mps: float = _number(0.4, 0.3, 0.5, "Descent in the last metre")
    survey_height_m: float = _number(14.0, 6.0, 60.0, "Height from which to search for sites")
    check_height_m: float = _number(6.0, 4.0, 30.0, "Lowest height over an unconfirmed site")
    search_radius_m: float = _number(80.0, 5.0, 500.0, "Geofence around where the landing began")
    max_climb_m: float = _number(40.0, 10.0, 120.0, "Highest climb above where the landing began")
    time_limit_s: float = _number(240.0, 20.0, 1800.0, "Longest search for a safe site")
    battery_reserve: float = _number(0.1, 0.0, 0.5, "The search ends at this charge too")
    force_landing: bool = Field(
        default=True,
        description="When the search ends, take the least harmful ground; else ask for Hold",
    )


class TriggersConfig(_Section):
    switch_aux: int = _number(0, 0, 6, "N of the RC_MAP_AUXN switch that lands and cancels; 0: off")
    battery_below: float = _number(0.0, 0.0, 0.9, "Land below this charge; 0: off")
    radio_lost_s: float = _number(0.0, 0.0, 600.0, "Land after so long without the radio; 0: off")
    data_link_lost_s: float = _number(
        0.0, 0.0, 600.0, "Land after so long without the ground station; 0: off"
    )


class SegmentationConfig(_Section):
    model: str = Field(default="", description="Path of an ONNX model; empty for the shipped one")
    runtime: Literal["auto", "tensorrt", "cpu"] = Field(
        default="auto", description="With auto: TensorRT if it works, else the CPU with a warning"
    )
    threads: int = _number(1, 1, 16, "CPU threads for inference")


class MotionConfig(_Section):
    enabled: bool = Field(default=True, description="Steer by the colour camera's view of the site")


class RoughnessConfig(_Section):
    parallax: bool = Field(default=True, description="Rule out roofs and bumps that parallax shows")
    textons: bool = Field(
        default=True, description="Learn which textures are rough, and rank sites on them lower"
    )
    model: str = Field(
        default="", description="A file that keeps what was learned between flights; empty for none"
    )


class Config(_Section):
    format_version: int = _number(1, 1, 1, "Version of this file's format")
    px4: Px4Config = Px4Config()
    colour: CameraConfig = CameraConfig()
    depth: DepthConfig = DepthConfig()
    range: RangeConfig = RangeConfig()
    frames: FramesConfig = FramesConfig()
    vehicle: VehicleConfig = VehicleConfig()
    site: SiteConfig = SiteConfig()
    flight: FlightConfig = FlightConfig()
    triggers: TriggersConfig = TriggersConfig()
    segmentation: SegmentationConfig = SegmentationConfig()
    motion: MotionConfig = MotionConfig()
    roughness: RoughnessConfig = RoughnessConfig()

    @property
    def cameras(self) -> dict[str, CameraConfig]:
        """Those fitted. Depth comes first: colour is placed by the heights that it gives."""
        return {
            name: camera
            for name, camera in (("depth", self.depth), ("colour", self.colour))
            if camera.enabled
        }

    def without(self, camera: str) -> "Config":
        """As if that camera were not fitted. An empty name changes nothing."""
        if not camera:
            return self
        return self.model_copy(
            update={camera: getattr(self, camera).model_copy(update={"enabled": False})}
        )

    @property
    def needs_parallax(self) -> bool:
        """Without a depth camera, a site is confirmed only once parallax has looked at it."""
        return self.roughness.parallax and not self.depth.enabled

    @property
    def site_radius_m(self) -> float:
        return self.vehicle.footprint_radius_m + self.site.margin_m

    @property
    def keep_out_m(self) -> float:
        return self.vehicle.footprint_radius_m + self.site.person_margin_m

    @property
    def confirming_sigma_m(self) -> float:
        """Depth noisier than this cannot rule out a bump."""
        return self.vehicle.max_step_m / 2

    @model_validator(mode="after")
    def _is_flyable(self) -> "Config":
        if not self.cameras:
            raise ValueError("colour.enabled and depth.enabled are both false")
        if self.px4.external_vision and not (self.colour.enabled and self.motion.enabled):
            raise ValueError("px4.external_vision needs colour.enabled and motion.enabled")
        if self.flight.check_height_m > self.flight.survey_height_m:
            raise ValueError("flight.check_height_m is above flight.survey_height_m")
        if self.depth.enabled and self.flight.survey_height_m > 0.8 * self.depth.max_range_m:
            raise ValueError("flight.survey_height_m is above 80% of depth.max_range_m")
        sigma_m = (
            self.depth.noise_m
            + self.depth.noise_growth_per_m * (self.flight.check_height_m + 0.5) ** 2
        )
        if self.depth.enabled and sigma_m > self.confirming_sigma_m:
            raise ValueError(
                f"depth noise at flight.check_height_m is {sigma_m:.3f} m, over half of "
                "vehicle.max_step_m, so no site could be confirmed: lower the check height"
            )
        return self
