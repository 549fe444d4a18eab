"""Write docs/parameters.md from the typed configuration."""

from pathlib import Path

from slz_landing.core.config import Config, limits, parameters

HEAD = """# Parameters

Copy [config/onboard.yaml](../config/onboard.yaml), change it, and pass it to the launch file
(`config:=FILE`) or the simulator (`slz sim --config FILE`). A name ends in its unit. An unknown or
repeated key, a wrong type or a value out of range stops the start with a line that names it.
Parameters are read once. `dev/parameter_page.py` writes this page.

| Name | Default | Range | Meaning |
|---|---|---|---|
"""

if __name__ == "__main__":
    rows = [
        f"| `{name}` | `{value!r}` | {' to '.join(map(str, limits(field)))} "
        f"| {field.description} |\n"
        for name, value, field in parameters(Config())
    ]
    (Path(__file__).parents[1] / "docs/parameters.md").write_text(HEAD + "".join(rows))
