"""The implementations of `space.device.Device`, and which of them the running job uses."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from truemap.devices.cpu import CPU
from truemap.space.device import Device

_offered: ContextVar[Device] = ContextVar("device", default=CPU)


@contextmanager
def offering(device: Device) -> Iterator[None]:
    token = _offered.set(device)
    try:
        yield
    finally:
        _offered.reset(token)


def choose_device(n_rows: int) -> Device:
    """The device on offer, unless the CPU is quicker for so few rows."""
    device = _offered.get()
    return device if n_rows >= device.min_rows else CPU
