"""The configuration as a ROS 2 parameter file."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from slz_landing.core.config import Config
from slz_landing.core.dotted import nested
from slz_landing.core.errors import InputError
from slz_landing.core.validation import validated
from slz_landing.recordings.text_files import read_bounded

_MAX_BYTES = 100_000


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, of which PyYAML would silently keep the last."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        for key, count in Counter(str(key.value) for key, _ in node.value).items():
            if count > 1:
                mark = [k.start_mark for k, _ in node.value if str(k.value) == key][-1]
                raise yaml.MarkedYAMLError(problem=f"'{key}' appears twice", problem_mark=mark)
        return super().construct_mapping(node, deep)


def _integer(loader: _Loader, node: yaml.ScalarNode) -> int:
    """YAML 1.1 would take 012 for octal."""
    is_decimal = re.fullmatch(r"[-+]?\d+", node.value)
    return int(node.value) if is_decimal else loader.construct_yaml_int(node)


_Loader.add_constructor("tag:yaml.org,2002:int", _integer)


def read_config(path: Path | None) -> Config:
    """The defaults, if there is no file."""
    if path is None:
        return Config()
    content = read_bounded(path, _MAX_BYTES)
    try:
        document = yaml.load(content, _Loader)
    except yaml.MarkedYAMLError as error:
        place = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        is_tab = repr("\t") in str(error.problem)
        cause = "use spaces, not tabs" if is_tab else error.problem
        raise InputError(f"{path}{place}: not YAML: {cause}") from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise InputError(f"{path}: not YAML: {' '.join(str(error).split())}") from error
    match document:
        case {"/**": {"ros__parameters": dict() | None as values, **stray}, **others} if not (
            stray | others
        ):
            return validated(Config, nested(values or {}, path), path)
    raise InputError(f"{path}: everything must stand under '/**:' and then 'ros__parameters:'")


def write_config(config: Config, path: Path) -> None:
    path.write_text(yaml.safe_dump({"/**": {"ros__parameters": config.model_dump(mode="json")}}))
