"""Write the parts of the docs that come from the code: the parameters and the state diagram."""

import re
from collections import defaultdict
from pathlib import Path

from slz_landing.core.config import Config, limits, parameters
from slz_landing.landing.states import TRANSITIONS

DOCS = Path(__file__).parents[1] / "docs"
HEAD = """# Parameters

Copy [config/onboard.yaml](../config/onboard.yaml), change it, and pass it to the launch file
(`config:=FILE`) or the simulator (`slz sim --config FILE`). A name ends in its unit. An unknown or
repeated key, a wrong type or a value out of range stops the start with a line that names it.
Parameters are read once. `dev/write_docs.py` writes this page.

| Name | Default | Range | Meaning |
|---|---|---|---|
"""


def parameter_page() -> str:
    return HEAD + "".join(
        f"| `{name}` | `{value!r}` | {' to '.join(map(str, limits(field)))} "
        f"| {field.description} |\n"
        for name, value, field in parameters(Config())
    )


def state_diagram() -> str:
    arrows = defaultdict(list)
    for before, row in TRANSITIONS.items():
        for event, after in row.items():
            arrows[f"{before.name} --> {after.name}"].append(event.name)
    lines = sorted(f"  {arrow}: {', '.join(events)}" for arrow, events in arrows.items())
    return "\n".join(["```mermaid", "stateDiagram-v2", *lines, "```"])


if __name__ == "__main__":
    (DOCS / "parameters.md").write_text(parameter_page())
    safety = DOCS / "safety.md"
    safety.write_text(re.sub("(?s)```mermaid.*?```", state_diagram(), safety.read_text()))
