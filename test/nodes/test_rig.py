from contextlib import ExitStack

import numpy as np
import pytest
from builders import DEPTH_ONLY, block, terrain

from slz_landing.cli.rig import Rig
from slz_landing.cli.ros_sim import under
from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.sim.world import Trial


@pytest.mark.parametrize("own", ["", "/px4_1"])
def test_no_rehearsal_speaks_on_a_real_vehicles_topics(own):
    config = Config(px4={"namespace": own})
    assert [under("/sim_1", config, px4).px4.namespace for px4 in (False, True)] == [
        "/sim_1",
        "/sitl",
    ]


@pytest.mark.parametrize("rig", [Rig(px4=True), Rig(gazebo=True)])
def test_a_start_that_cannot_be_climbed_to_is_refused(rig):
    trial = Trial(terrain(block(30, 30, 4, 9.0)), DEPTH_ONLY, np.array([34.3, 30.0, 5.0]), 0)
    with ExitStack() as stack, pytest.raises(InputError, match="beside something"):
        rig.world(stack, trial)
