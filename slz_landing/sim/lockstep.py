"""A landing with the stack and the world in one thread: repeatable, and as fast as it can go."""

from collections.abc import Callable

from slz_landing.core.camera import Lens
from slz_landing.core.errors import InputError
from slz_landing.landing.commander import TICK_S
from slz_landing.pipeline import Pipeline
from slz_landing.sim.flight import Flight
from slz_landing.sim.world import STEP_S, Trial, World

_READY_WITHIN_S = 5.0


def fly(
    trial: Trial, progress: Callable[[Flight], None] = lambda _: None, stack: Pipeline | None = None
) -> Flight:
    world, stack = World(trial), stack or Pipeline(trial.config)
    flight, lens, commander = Flight(world), Lens(trial.camera), stack.commander
    while flight.outcome is None:
        for _ in range(round(TICK_S / STEP_S)):
            readings = world.step(expose=world.contact is None)
            readings.feed(stack.telemetry, world.now_s)
            for camera, stamp_s, pixels in readings.pictures:
                stack.receive_picture(camera, stamp_s, pixels, lens)
        if flight.began_s is None:
            refusal = stack.trigger(world.now_s)
            if refusal is None:
                flight.begin()
            elif world.now_s > _READY_WITHIN_S:
                raise InputError(
                    f"the landing cannot begin: {'; '.join([refusal, *stack.refusals.values()])}"
                )
        stack.select()
        for kind, message in stack.command(world.now_s):
            world.autopilot.receive(kind, message, world.now_s)
        flight.watch(commander.phase, commander.reason, commander.context.site)
        progress(flight)
    return flight
