"""Log lines that say which request and which job they are about: JSON, or plain text on a terminal."""

import logging
import sys
from collections.abc import Mapping
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import orjson

_subject: ContextVar[Mapping[str, str]] = ContextVar("subject")


def about(**ids: str) -> None:
    """Name these in every line that this thread or task logs from now on."""
    _subject.set(ids)


def fields(**values: Any) -> dict[str, Any]:
    """The `extra` that adds these to one line."""
    return {"fields": values}


def configure() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Text() if sys.stderr.isatty() else _Json())
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    logging.getLogger("truemap").setLevel(logging.INFO)
    logging.getLogger("dbos").handlers = [logging.NullHandler()]  # or it would add a handler of its own


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "logger": record.name,
            "message": record.getMessage(),
            **_fields_of(record),
        }
        if record.exc_info:
            line["traceback"] = self.formatException(record.exc_info)
        return orjson.dumps(line, default=str).decode()


class _Text(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        details = (f"{name}={value}" for name, value in _fields_of(record).items())
        return " ".join([self.formatTime(record, "%X"), record.levelname, record.message, *details])


def _fields_of(record: logging.LogRecord) -> dict[str, Any]:
    return {**getattr(record, "fields", {}), **_subject.get({})}
