"""The `truemap-service` command.

Each compute process imports this module again as it spawns, so the server's imports wait until `main`.
"""

import logging
import sys


def main() -> None:
    from pydantic import ValidationError

    from truemap.settings import Settings

    try:
        settings = Settings(_cli_parse_args=True)
    except ValidationError as error:
        sys.exit("\n".join(f"truemap-service: {fault['loc'][0]}: {fault['msg']}" for fault in error.errors()))

    import uvicorn

    from truemap.api.app import create_app, serving
    from truemap.contract.errors import TruemapError
    from truemap.storage.store import Store

    logging.basicConfig(format="%(levelname)s:     %(message)s")
    logging.getLogger("truemap").setLevel(logging.INFO)
    try:
        store = Store(settings.data_dir)
    except (TruemapError, OSError) as error:
        sys.exit(f"truemap-service: {error}")
    app = create_app(serving(settings, store), settings.allowed_hosts.replace(",", " ").split())
    uvicorn.run(app, host=settings.host, port=settings.port, timeout_graceful_shutdown=5)
