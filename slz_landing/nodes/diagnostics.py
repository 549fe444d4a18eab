"""The state of each camera, each stage and the commander, for `/diagnostics`."""

from collections.abc import Iterator, Sequence

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from slz_landing.nodes import messages
from slz_landing.nodes.ingest import WORKING, IngestNode
from slz_landing.nodes.meter import Meter
from slz_landing.nodes.selector import SelectorNode
from slz_landing.nodes.stage import StageNode

SILENT = "the commander is silent"


class Diagnostics:
    def __init__(
        self, ingest: IngestNode, stages: Sequence[StageNode], selector: SelectorNode
    ) -> None:
        self._ingest, self._selector = ingest, selector
        self._meters = {node.get_name(): node.meter for node in stages}
        self._meters[selector.get_name()] = selector.meter

    def message(self, now_s: float) -> DiagnosticArray:
        entries = list(self._entries(now_s))
        for entry in entries:
            entry.hardware_id = self._ingest.get_namespace()
        return DiagnosticArray(header=messages.header(now_s, ""), status=entries)

    def _entries(self, now_s: float) -> Iterator[DiagnosticStatus]:
        for name, feed in self._ingest.feeds.items():
            yield _entry(name, feed.condition, feed.meter, now_s)
        for name, meter in self._meters.items():
            condition = "has nothing to work on" if meter.is_silent(now_s) else WORKING
            yield _entry(name, condition, meter, now_s)
        status, figures = self._selector.status, self._selector.status_meter.figures(now_s)
        if status:
            yield messages.diagnostic(
                "commander", status.is_good, str(status), **status.values, **figures
            )
        else:
            entry = messages.diagnostic("commander", False, SILENT, **figures)
            entry.level = DiagnosticStatus.ERROR
            yield entry


def _entry(name: str, condition: str, meter: Meter, now_s: float) -> DiagnosticStatus:
    return messages.diagnostic(name, condition == WORKING, condition, **meter.figures(now_s))
