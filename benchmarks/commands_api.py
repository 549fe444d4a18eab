"""Time the Python API for benchmarks/commands.py: the first call, and the median of later ones.

python benchmarks/commands_api.py PHOTO HEIGHT_M HFOV_DEG [DEPTH.npy]
"""

import statistics
import sys
import time

import slz_landing

LATER_CALLS = 3

if __name__ == "__main__":
    path, height_m, hfov_deg, *depth = sys.argv[1:]
    marks_s = [time.perf_counter()]
    import numpy as np  # Here, since the first call pays for it.

    assessor, depth_m = slz_landing.Assessor(), np.load(depth[0]) if depth else None
    for _ in range(1 + LATER_CALLS):
        photo = slz_landing.read_photo(path, height_m=float(height_m), hfov_deg=float(hfov_deg))
        assessor.assess(photo, depth_m)
        marks_s.append(time.perf_counter())
    first_s, *later_s = np.diff(marks_s)
    print(first_s, statistics.median(later_s))
