"""Reading what a report's page holds."""

import base64
import json
import re

import cv2
import numpy as np


def page_data(path):
    return json.loads(re.search('id="data">(.*?)</script>', path.read_text("utf-8"))[1])


def decoded(uri):
    data = np.frombuffer(base64.b64decode(uri.split(",")[1]), np.uint8)
    return cv2.imdecode(data, cv2.IMREAD_COLOR)[..., ::-1]


def map_colour(uri, box_m, place_en_m):
    (west, north, width, height), rgb = box_m, decoded(uri)
    row, column = (north - place_en_m[1]) / height, (place_en_m[0] - west) / width
    assert min(row, column) >= 0
    return tuple(rgb[int(row * rgb.shape[0]), int(column * rgb.shape[1])].tolist())
