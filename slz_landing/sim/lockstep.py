"""A landing with the stack and the world taking turns: repeatable, and as fast as it can go."""

from collections.abc import Callable
from contextlib import closing, nullcontext
from pathlib import Path

from slz_landing.core.camera import Lens
from slz_landing.core.errors import InputError
from slz_landing.landing.commander import TICK_S
from slz_landing.landing.states import Phase
from slz_landing.landing.status import Status
from slz_landing.landing.watchdog import TICK_S as WATCHDOG_TICK_S
from slz_landing.landing.watchdog import Watchdog
from slz_landing.pipeline import Picture, Pipeline
from slz_landing.px4.offboard import mode_request
from slz_landing.sim.faults import Fault
from slz_landing.sim.flight import Flight
from slz_landing.sim.recording import Recording
from slz_landing.sim.world import STEP_S, Trial, World

_READY_WITHIN_S = 5.0
_RESTART_S = 6.0


def fly(
    trial: Trial,
    progress: Callable[[Flight], object] = lambda _: None,
    record: Path | None = None,
    stack: Pipeline | None = None,
) -> Flight:
    """`stack` is one that has not flown yet, for whoever wants to watch it."""
    with closing(Recording(record)) if record else nullcontext() as bag:
        return _fly(World(trial), stack or Pipeline(trial.config), progress, bag)


def _fly(
    world: World, stack: Pipeline, progress: Callable[[Flight], object], bag: Recording | None
) -> Flight:
    flight, watchdog, restarted = Flight(world), Watchdog(), False
    while flight.outcome is None:
        crashed = world.mishaps.crashing if Fault.NODE_CRASH in world.mishaps.struck_s else None
        perceiving = crashed != "perception" or restarted
        _sense(world, stack, perceiving, bag)
        if flight.began_s is None:
            _try_to_begin(flight, stack)
        if perceiving:
            stack.select()
        elif world.now_s > world.mishaps.struck_s[Fault.NODE_CRASH] + _RESTART_S:
            stack.start_perception()
            restarted = True
        if crashed:
            flight.notes["crashed"] = crashed
        if crashed != "commander":
            _command(world, stack, bag)
            watchdog.hear(stack.commander.phase)
            flight.watch(stack.commander.phase, stack.commander.reason, stack.commander.context)
        elif round(world.now_s / TICK_S) % round(WATCHDOG_TICK_S / TICK_S) == 0 and (
            mode := watchdog.step(stack.telemetry.autopilot(world.now_s))
        ):
            world.receive(*mode_request(mode, world.trial.config.px4.system_id))
        stack.on_tick(world.now_s)
        progress(flight)
    return flight


def _sense(world: World, stack: Pipeline, perceiving: bool, bag: Recording | None) -> None:
    """One tick of the world. A picture that nothing would look at is not drawn."""
    for _ in range(round(TICK_S / STEP_S)):
        wanted = perceiving and stack.wants_picture(world.now_s + STEP_S)
        readings = world.step(expose=wanted and world.contact is None)
        if bag:
            bag.add_readings(world, readings)
        readings.feed(stack.telemetry, world.now_s)
        if readings.pictures:
            lens = Lens(world.trial.camera)
            stack.receive_pictures([Picture(*taken, lens) for taken in readings.pictures])


def _command(world: World, stack: Pipeline, bag: Recording | None) -> None:
    orders = stack.command(world.now_s)
    for message in orders:
        world.receive(*message)
    if bag:
        bag.add_px4(world, orders)
        bag.add_status(world, Status.of_commander(stack.commander, None))


def _try_to_begin(flight: Flight, stack: Pipeline) -> None:
    refusal = stack.trigger(flight.world.now_s) if stack.commander.phase is Phase.IDLE else None
    if refusal is None:
        flight.begin()
    elif flight.world.now_s > _READY_WITHIN_S:
        causes = "; ".join([refusal, *stack.refusals.values()])
        raise InputError(f"the landing cannot begin: {causes}")
