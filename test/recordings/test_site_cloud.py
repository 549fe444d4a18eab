from dataclasses import astuple

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from slz_landing.core.sites import Site, SiteList, Standing
from slz_landing.recordings.site_cloud import pack_sites, unpack_sites

numbers = st.floats(-1e4, 1e4, width=32)
positions = st.tuples(numbers, numbers, numbers).map(np.array)
sites = st.builds(
    Site, st.integers(0, 2**31 - 1), positions, st.sampled_from(Standing), *[numbers] * 5
)


def test_an_empty_list_still_names_a_lost_camera():
    sent = SiteList(4.0, 3, (), "colour")
    assert unpack_sites(pack_sites(sent), 4.0) == sent


@given(st.lists(sites, min_size=1, max_size=6), st.integers(0, 2**24))
def test_sites_survive_the_wire(sent, resets):
    received = unpack_sites(pack_sites(SiteList(4.0, resets, tuple(sent))), 4.0)
    assert received.resets == resets
    np.testing.assert_equal(
        [astuple(site) for site in received.sites], [astuple(site) for site in sent]
    )
