import socket
import struct
import threading

import pytest
from builders import ROOT
from pymavlink.dialects.v20 import common

from slz_landing.core.config import Config
from slz_landing.core.errors import InputError
from slz_landing.px4.parameters import check_parameters
from slz_landing.recordings.px4_parameters import fetch_parameters, read_parameters

DEFAULTS = {
    "MAV_SYS_ID": 1,
    "COM_OBL_RC_ACT": 0,
    "COM_RC_OVERRIDE": 1,
    "COM_OF_LOSS_T": 1.0,
    "MPC_Z_VEL_MAX_DN": 1.5,
    "UXRCE_DDS_PTCFG": 0,
    "EKF2_EV_CTRL": 0,
}


def failures(values, config=None):
    return {check.name for check in check_parameters(values, config or Config()) if not check.ok}


def test_px4s_defaults_fail_and_the_shipped_file_mends_them():
    assert failures(DEFAULTS) == {"COM_OBL_RC_ACT", "COM_RC_OVERRIDE", "UXRCE_DDS_PTCFG"}
    mended = DEFAULTS | read_parameters(ROOT / "config/px4.params")
    assert not failures(mended)
    more = Config(px4={"external_vision": True, "system_id": 2}, triggers={"switch_aux": 3})
    assert failures(mended, more) == {"EKF2_EV_CTRL", "MAV_SYS_ID", "RC_MAP_AUX3"}


@pytest.mark.parametrize(
    "text", ["# Onboard\r\n\r\n1\t1\tA_B\t1.500000\t9\r\n", "\ufeffA_B,1.5", " A_B  1.5 # why"]
)
def test_a_parameter_file_reads_as_it_is_saved_or_typed(tmp_path, text):
    (tmp_path / "p").write_bytes(text.encode())
    assert read_parameters(tmp_path / "p") == {"A_B": 1.5}


@pytest.mark.parametrize("text", ["A_B", "A_B nan", "A_B 1\nA_B 2", "1\t1\tA_B\t1,5\t9"])
def test_a_doubtful_parameter_file_is_refused(tmp_path, text):
    (tmp_path / "p").write_text(text)
    with pytest.raises(InputError, match="line"):
        read_parameters(tmp_path / "p")


def test_parameters_are_read_over_mavlink_with_px4s_integers_and_its_own_system_id():
    mavlink, wanted = common.MAVLink(None, 7, 1), {"COM_OBL_RC_ACT": 5, "COM_OF_LOSS_T": 1.5}

    def answer(px4):
        unanswered = set(wanted)
        while unanswered:
            data, sender = px4.recvfrom(300)
            px4.sendto(mavlink.heartbeat_encode(2, 12, 0, 0, 3).pack(mavlink, True), sender)
            if (request := mavlink.parse_buffer(data)[0]).target_system != 7:
                continue
            unanswered.discard(name := request.param_id)
            value, kind = wanted[name], common.MAV_PARAM_TYPE_REAL32
            if isinstance(value, int):
                (value,), kind = (
                    struct.unpack("<f", struct.pack("<i", value)),
                    common.MAV_PARAM_TYPE_INT32,
                )
            px4.sendto(
                mavlink.param_value_encode(name.encode(), value, kind, 2, 0).pack(mavlink, True),
                sender,
            )

    with socket.socket(type=socket.SOCK_DGRAM) as px4:
        px4.bind(("127.0.0.1", 0))
        threading.Thread(target=answer, args=(px4,), daemon=True).start()
        assert fetch_parameters(f"udpout:127.0.0.1:{px4.getsockname()[1]}", list(wanted)) == wanted
