"""What the overlay and the markers both show. Needs no ROS."""

from collections.abc import Iterator
from dataclasses import dataclass

from slz_landing.core.arrays import Array
from slz_landing.core.drawing import WHITE, Rgb
from slz_landing.core.sites import Context, Site, Standing

_FORCED: Rgb = (255, 130, 0)
_COLOURS: dict[Standing, Rgb] = {
    Standing.LOOKOUT: (90, 170, 255),
    Standing.CANDIDATE: (255, 220, 60),
    Standing.CONFIRMED: (60, 255, 120),
}


@dataclass(frozen=True)
class Spot:
    centre_enu_m: Array
    label: str
    colour: Rgb
    is_chosen: bool


def spots(sites: tuple[Site, ...], context: Context) -> Iterator[Spot]:
    """The chosen site outlives the list, which ends when the cameras are too low to judge."""
    for rank, site in enumerate(sites, 1):
        word, colour = site.standing.name.lower(), _COLOURS[site.standing]
        if context.is_forced_landing and site.standing is not Standing.LOOKOUT:
            word, colour = "last resort", _FORCED
        yield Spot(site.position_enu_m, f"{rank} {word}", colour, site.id == context.site_id)
    if (chosen := context.site) and all(site.id != chosen.id for site in sites):
        yield Spot(chosen.position_enu_m, "target", WHITE, True)
