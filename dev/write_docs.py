"""Write the parts of the docs that come from the code: parameters, topics, the state diagram."""

import json
import re
from collections import defaultdict
from pathlib import Path

from slz_landing.core.config import Config
from slz_landing.core.dotted import parameters
from slz_landing.core.reference import allowed, unit
from slz_landing.landing.states import TRANSITIONS
from slz_landing.nodes.topics import SERVICES, TOPICS

DOCS = Path(__file__).parents[1] / "docs"
HEAD = """# Parameters

Copy [config/onboard.yaml](../config/onboard.yaml), change it, and pass it to the launch file
(`config:=FILE`) or the simulator (`slz sim --config FILE`). Most vehicles need only their topics,
the sensors' mounting and `vehicle`. Parameters are read once, and each node has them all:

```sh
ros2 param describe /landing_commander vehicle.footprint_radius_m
```

An unknown or repeated key, a wrong type or an unsafe value stops the start with one line:

```
my_drone.yaml: vehicle.radius: unknown key (did you mean vehicle.footprint_radius_m?)
```

`dev/write_docs.py` writes this page.

| Name | Default | Unit | Range | Meaning |
|---|---|---|---|---|
"""


def parameter_page() -> str:
    return HEAD + "".join(
        f"| `{name}` | `{json.dumps(value)}` | {unit(name)} | {allowed(field)} "
        f"| {field.description} |\n"
        for name, value, field in parameters(Config())
    )


def topic_table() -> str:
    rows = [(name, offer, "Service") for name, offer in SERVICES.items()]
    rows += [(name, o, "On demand" if o.on_demand else "Always") for name, o in TOPICS.items()]
    return "| Name | Type | Sent | Content |\n|---|---|---|---|\n" + "".join(
        f"| `{name}` | {offer.kind.__name__} | {when} | {offer.content} |\n"
        for name, offer, when in rows
    )


def state_diagram() -> str:
    arrows = defaultdict(list)
    for before, row in TRANSITIONS.items():
        for event, after in row.items():
            arrows[f"{before.name} --> {after.name}"].append(event.name)
    lines = sorted(f"  {arrow}: {', '.join(events)}" for arrow, events in arrows.items())
    return "\n".join(["```mermaid", "stateDiagram-v2", *lines, "```"])


def pages() -> dict[Path, str]:
    """Each page as it should be."""
    written = {DOCS / "parameters.md": parameter_page()}
    for name, part, text in (
        ("onboard.md", r"\| Name \| Type \|.*\n(\|.*\n)*", topic_table()),
        ("safety.md", "(?s)```mermaid.*?```", state_diagram()),
    ):
        written[DOCS / name], found = re.subn(part, text, (DOCS / name).read_text("utf-8"))
        assert found == 1, f"{name} has lost its generated part"
    return written


if __name__ == "__main__":
    for path, page in pages().items():
        path.write_text(page, "utf-8")
