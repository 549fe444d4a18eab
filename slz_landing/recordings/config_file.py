"""The configuration as a ROS 2 parameter file."""

from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from slz_landing.core.config import Config, nested
from slz_landing.core.errors import InputError
from slz_landing.core.validation import validated


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would silently keep the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        for key, count in Counter(str(key.value) for key, _ in node.value).items():
            if count > 1:
                raise yaml.YAMLError(f"'{key}' appears twice")
        return super().construct_mapping(node, deep)


def read_config(path: Path) -> Config:
    try:
        document = yaml.load(path.read_bytes(), _Loader)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
    except yaml.YAMLError as error:
        raise InputError(f"{path}: not YAML: {' '.join(str(error).split())}") from error
    match document:
        case {"/**": {"ros__parameters": dict(values), **stray}, **others} if not stray | others:
            return validated(Config, nested(values), path)
    raise InputError(f"{path}: everything must stand under '/**:' and then 'ros__parameters:'")


def write_config(config: Config, path: Path) -> None:
    path.write_text(yaml.safe_dump({"/**": {"ros__parameters": config.model_dump(mode="json")}}))
