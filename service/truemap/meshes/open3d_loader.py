"""Open3D needs system libraries just to import, so it is loaded only where it is used."""

from typing import Any

from truemap.contract.errors import Unavailable


def load_open3d() -> Any:
    try:
        import open3d
    except (ImportError, OSError) as error:
        raise Unavailable(
            f"A calibration needs Open3D, which does not load ({error}). On Debian or Ubuntu, run: "
            "sudo apt-get install libegl1 libgl1 libgomp1 libudev1 libusb-1.0-0 libx11-6"
        ) from error
    return open3d
