"""Time what users call, each in a process of its own, and print Markdown tables.

    python benchmarks/commands.py [--part sizes|growth|refusals] [--seed N] [--repeats N]

The inputs are made from a generated place. Kernels are compiled before anything is timed.
"""

# A child's peak memory is never below its parent's, so this file imports nothing large.
import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

HERE, SLZ = Path(__file__).resolve().parent, str(Path(sys.executable).with_name("slz"))
HEIGHT_M, HFOV = "14", "90"
SIZES = ((320, 240), (640, 480), (1280, 720), (1920, 1080))
FRAMES = 20
# Each command's kind of input, and its words, in which {} is that input's folder.
COMMANDS = {
    "assess": ("photo", f"assess {{}}/photo.jpg --height {HEIGHT_M} --hfov {HFOV} --out out"),
    "assess --depth": (
        "photo",
        f"assess {{}}/photo.jpg --height {HEIGHT_M} --hfov {HFOV} --depth {{}}/depth.npy --out out",
    ),
    "segment": ("photo", "segment {}/photo.jpg --out out"),
    "depth": ("photo", f"depth {{}}/depth.npy --hfov {HFOV} --out out"),
    "track": ("frames", f"track {{}} --hfov {HFOV}"),
    "replay": ("bag", "replay {}"),
    "roughness": ("place", "roughness {} --at 20,20"),
    "sim": ("place", "sim {} --start 20,20,8"),
}
# Widths, heights and frames: of an input, and of one ten times as large.
PIXELS, LENGTH = ((1280, 960, 1), (4048, 3036, 1)), ((320, 240, FRAMES), (320, 240, 10 * FRAMES))
AREA = ((1200, 1200, 1), (3795, 3795, 1))
GROWTH = {
    **dict.fromkeys(("assess", "assess --depth", "segment", "depth"), PIXELS),
    **dict.fromkeys(("track", "replay"), LENGTH),
    **dict.fromkeys(("roughness", "sim"), AREA),
}


@dataclass(frozen=True)
class Cost:
    wall_s: float
    processor_s: float
    peak_mib: float
    output: str


@dataclass(frozen=True)
class Bench:
    folder: Path
    seed: int
    repeats: int
    clock: str

    def inputs(self, kinds_and_sizes: Iterable[tuple[str, tuple[int, ...]]]) -> list[str]:
        """The names of their folders. Those that are missing are made."""
        names = ["-".join([kind, *map(str, size)]) for kind, size in kinds_and_sizes]
        if missing := {name for name in names if not (self.folder / name).exists()}:
            maker = [sys.executable, str(HERE / "commands_inputs.py"), str(self.seed)]
            subprocess.run([*maker, *missing], cwd=self.folder, check=True)
        return names

    def once(self, words: list[str], status: int = 0) -> Cost:
        began_s = time.perf_counter()
        with subprocess.Popen(
            words, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as child:
            output = child.stdout.read() if child.stdout else ""
            _, ending, usage = os.wait4(child.pid, 0)
        if os.waitstatus_to_exitcode(ending) != status:
            sys.exit(f"{' '.join(words)}: did not exit with {status}\n{output}")
        wall_s = time.perf_counter() - began_s
        return Cost(wall_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)

    def best(self, words: list[str], status: int = 0) -> Cost:
        return min((self.once(words, status) for _ in range(self.repeats)), key=self.seconds)

    def command(self, name: str, source: str) -> Cost:
        return self.best(slz(COMMANDS[name][1].replace("{}", source)))

    def seconds(self, cost: Cost) -> float:
        return cost.wall_s if self.clock == "wall" else cost.processor_s

    def cell(self, cost: Cost) -> str:
        return f"{self.seconds(cost):.2f} s, {cost.peak_mib:.0f} MiB"

    def warm_up(self, names: Iterable[str]) -> None:
        small = {"photo": (*SIZES[0], 1), "place": AREA[0]}
        wanted = [(COMMANDS[n][0], small.get(COMMANDS[n][0], LENGTH[0])) for n in names]
        for name, source in zip(names, self.inputs(wanted), strict=True):
            self.once(slz(COMMANDS[name][1].replace("{}", source)))


def slz(line: str) -> list[str]:
    return [SLZ, *line.split()]


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def sizes(bench: Bench) -> None:
    bench.warm_up(["assess --depth", "depth", "replay", "roughness"])
    heading("Call", *(f"{width}x{height}" for width, height in SIZES))
    row("`slz --help`", bench.cell(bench.best(slz("--help"))), "", "", "")
    for name, (kind, _) in COMMANDS.items():
        if kind != "place":
            count = 1 if kind == "photo" else FRAMES
            sources = bench.inputs((kind, (*size, count)) for size in SIZES)
            label = f"`slz {name}`" + f", {count} frames" * (count > 1)
            row(label, *(bench.cell(bench.command(name, source)) for source in sources))
    [place] = bench.inputs([("place", AREA[0])])
    row("`slz roughness`, 72 m square", "", bench.cell(bench.command("roughness", place)), "", "")
    photos = bench.inputs(("photo", (*size, 1)) for size in SIZES)
    api = [sys.executable, str(HERE / "commands_api.py")]
    for label, depth in (("`Assessor`", ""), ("`Assessor` with depth", "{}/depth.npy")):
        line = f"{{}}/photo.jpg {HEIGHT_M} {HFOV} {depth}"
        costs = [bench.best([*api, *line.replace("{}", photo).split()]) for photo in photos]
        firsts, laters = zip(*(map(float, cost.output.split()) for cost in costs), strict=True)
        cells = (f"{s:.2f} s, {c.peak_mib:.0f} MiB" for s, c in zip(firsts, costs, strict=True))
        row(f"{label}: import and first call", *cells)
        row(f"{label}: later calls", *(f"{later_s:.3f} s" for later_s in laters))


def growth(bench: Bench) -> None:
    bench.warm_up(["assess --depth", "depth", "replay", "sim"])
    heading("Command", "Input", "Cost", "Ten times the input", "Cost", "Time", "Memory")
    for name, pair in GROWTH.items():
        sources = bench.inputs((COMMANDS[name][0], size) for size in pair)
        small, large = (bench.command(name, source) for source in sources)
        labels = [f"{n} frames" if n > 1 else f"{width}x{height}" for width, height, n in pair]
        row(
            f"`slz {name}`",
            *(labels[0], bench.cell(small), labels[1], bench.cell(large)),
            f"x{bench.seconds(large) / bench.seconds(small):.1f}",
            f"x{large.peak_mib / small.peak_mib:.1f}",
        )


def refusals(bench: Bench) -> None:
    blanks = [(13_400, 13_400, 1), (8200, 8200, 1), (4100, 3100, FRAMES)]
    vast, large, wide = bench.inputs(("blank", size) for size in blanks)
    [photo] = bench.inputs([("photo", (*SIZES[-1], 1))])
    (text := bench.folder / "text").mkdir(exist_ok=True)
    rows = "".join(f"{n}.jpg,{n},14,0,0,0\n" for n in range(100_000))
    with (text / "flight.csv").open("w") as file:
        file.writelines(["file,time_s,height_m,roll_deg,pitch_deg,yaw_deg\n", *[rows] * 15])
    for name in ("scene.json", "config.yaml"):
        (text / name).write_text(f"[{'0, ' * 400_000}0]")
    told = f"--height {HEIGHT_M} --hfov {HFOV}"
    heading("Past the limit of", "Command", "Refused in")
    for limit, line in (
        ("a photo's pixels", f"assess {vast}/height.png {told}"),
        ("a photo's pixels", f"segment {vast}/height.png --out out"),
        ("a photo's height", f"assess {photo}/photo.jpg --height 151 --hfov {HFOV}"),
        ("a photo with no height", f"assess {large}/photo.jpg --hfov {HFOV}"),
        ("a depth picture's pixels", f"depth {large}/height.png --hfov {HFOV} --out out"),
        ("a depth picture's pixels", f"assess {photo}/photo.jpg {told} --depth {large}/height.png"),
        ("a scene's side", f"sim {large}"),
        ("a scene's side", f"roughness {large} --at 20,20"),
        ("a camera's pixels", f"replay {wide}/bag"),
        ("a table's bytes", f"track text --hfov {HFOV}"),
        ("a JSON file's bytes", "sim text"),
        ("a parameter file's bytes", "sim --config text/config.yaml"),
    ):
        row(limit, f"`slz {line.split()[0]}`", bench.cell(bench.best(slz(line), status=2)))


def main() -> None:
    parts = {part.__name__: part for part in (sizes, growth, refusals)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=parts, help="only this table")
    parser.add_argument("--seed", type=int, default=0, help="which generated place")
    parser.add_argument("--repeats", type=int, default=1, help="give the best of so many")
    parser.add_argument("--clock", choices=("wall", "processor"), default="wall")
    parser.add_argument("--inputs", type=Path, help="keep the seed's inputs here, for another run")
    arguments = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # An installed package has its bytecode.
    with tempfile.TemporaryDirectory() as scratch:
        folder = (arguments.inputs or Path(scratch)) / f"seed-{arguments.seed}"
        folder.mkdir(parents=True, exist_ok=True)
        bench = Bench(folder, arguments.seed, arguments.repeats, arguments.clock)
        for name in [arguments.part] if arguments.part else parts:
            parts[name](bench)


if __name__ == "__main__":
    main()
