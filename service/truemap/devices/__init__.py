"""The implementations of `space.device.Device`. A job chooses one, once."""

from truemap.devices import cuda
from truemap.devices.cpu import CPU
from truemap.space.device import Device


def choose_device(n_numbers: int) -> Device:
    """For vectors with this many numbers in all."""
    return cuda.Cuda() if cuda.is_worthwhile(n_numbers) else CPU
