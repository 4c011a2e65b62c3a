"""The operator's settings. Each is a flag of `truemap-service` and a `TRUEMAP_*` variable."""

import ipaddress
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

import psutil
from joblib import cpu_count
from pydantic import DirectoryPath, Field, SecretStr, model_validator
from pydantic_settings import BaseSettings, CliPositionalArg, SettingsConfigDict

from truemap.contract.jobs import QUEUES, Queue
from truemap.contract.limits import LIMITS
from truemap.contract.meshes import ModelName

CGROUP = Path("/sys/fs/cgroup")


def memory_quota(cgroup: Path = CGROUP) -> tuple[Path, int] | None:
    """The folder of the container's memory controller and its limit in bytes, for cgroups v2 and v1."""
    for limit in (cgroup / "memory.max", cgroup / "memory/memory.limit_in_bytes"):
        text = limit.read_text().strip() if limit.exists() else ""
        if text.isdigit() and int(text) < psutil.virtual_memory().total:
            return limit.parent, int(text)
    return None


def _memory_gb() -> float:
    """The machine's memory, or the container's quota if that is less."""
    quota = memory_quota()
    return round((quota[1] if quota else psutil.virtual_memory().total) / 1e9, 1)


class Settings(BaseSettings):
    """Serve the truemap API and its workers. Each flag is also a variable, such as TRUEMAP_DATA_DIR."""

    model_config = SettingsConfigDict(
        env_prefix="TRUEMAP_",
        env_ignore_empty=True,
        cli_prog_name="truemap-service",
        cli_kebab_case=True,
        cli_implicit_flags=True,
        cli_hide_none_type=True,
        frozen=True,
    )

    role: CliPositionalArg[Literal["api", "worker"]] = Field(
        default="api", description="A worker runs a cluster's jobs, without the API."
    )
    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    port: int = Field(
        default=8000,
        ge=1,
        le=65535,
        description="The port. A worker serves its probes only if it is given one.",
    )
    api_keys: SecretStr = Field(
        default=SecretStr(""),
        description="The keys that admit a request, with commas between. Other users can read flags, "
        "so give these and the database's password as variables.",
    )
    open_access: bool = Field(
        default=False, description="Listen beyond loopback without keys, for whoever can reach the port."
    )
    allowed_hosts: str = Field(
        default="", description="Names to answer to beside localhost, with commas between."
    )
    data_dir: Path = Field(default=Path("truemap-data"), description="Where sets and jobs are kept.")
    database_url: SecretStr | None = Field(
        default=None, description="A cluster's database, as postgresql://user:password@host/name."
    )
    blob_url: str | None = Field(default=None, description="A cluster's bucket, as s3://bucket/prefix.")
    queues: str | None = Field(
        default=None,
        description="Which of quick, long and mesh to serve in a cluster, with commas between. "
        "By default a worker serves all and an API replica none.",
    )
    model: ModelName = Field(default="facebook/dinov2-base", description="The default mesh encoder.")
    model_dir: DirectoryPath | None = Field(
        default=None, description="A folder with the encoders' weights, for a site with no network."
    )
    device: Literal["auto", "cpu", "cuda"] = Field(
        default="auto",
        description="auto uses a GPU if it passes a test at the start, and cuda does not start without one.",
    )
    threads: int = Field(
        default_factory=cpu_count, ge=1, description="Threads for each computation; by default the CPU quota."
    )
    memory_gb: float = Field(
        default_factory=_memory_gb,
        gt=0,
        description="The most that one job may need; by default all that there is.",
    )
    queued_jobs: int = Field(
        default=LIMITS.queued_jobs, ge=1, description="Jobs that may wait in each queue."
    )
    keep_jobs_days: float | None = Field(
        default=None,
        gt=0,
        description="Delete each job, with its results, this many days after it ended. By default jobs stay.",
    )
    stall_seconds: float = Field(
        default=60, gt=0, description="How long an upload or an export may stand still before it is ended."
    )
    drain_seconds: int = Field(default=10, ge=0, description="How long a stop waits for running jobs.")
    worker_timeout: float = Field(
        default=20, ge=1, description="Seconds of silence after which a worker's work moves to another."
    )

    @property
    def keys(self) -> list[str]:
        return _words(self.api_keys.get_secret_value())

    @property
    def hosts(self) -> list[str]:
        return _words(self.allowed_hosts)

    @property
    def served_queues(self) -> list[Queue]:
        if self.queues is None:
            return [] if self.database_url and self.role == "api" else list(QUEUES)
        return [queue for queue in QUEUES if queue in _words(self.queues)]

    @property
    def listens(self) -> bool:
        """Workers on one machine would contend for a default port."""
        return self.role == "api" or "port" in self.model_fields_set

    @model_validator(mode="after")
    def _check_access(self) -> Self:
        if not all(key.isascii() and key.isprintable() for key in self.keys):
            raise ValueError(
                "A key in TRUEMAP_API_KEYS has a character that a header cannot carry. Use ASCII."
            )
        if self.listens and not (self.keys or self.open_access or _is_loopback(self.host)):
            raise ValueError(
                f"Without keys, whoever reaches {self.host} could read and delete everything. Set "
                "TRUEMAP_API_KEYS, or give --open-access (TRUEMAP_OPEN_ACCESS=1) if something else "
                "guards the port."
            )
        return self

    @model_validator(mode="after")
    def _check_cluster(self) -> Self:
        if self.database_url or self.blob_url or self.role == "worker" or self.queues is not None:
            database = self.database_url.get_secret_value() if self.database_url else ""
            if not database.startswith(("postgres://", "postgresql://", "postgresql+psycopg://")) or not (
                self.blob_url or ""
            ).startswith("s3://"):
                raise ValueError(
                    "A cluster, and so `worker` and --queues, needs both TRUEMAP_DATABASE_URL "
                    "(postgresql://...) and TRUEMAP_BLOB_URL (s3://...)."
                )
        if self.queues is not None and not (set() < set(_words(self.queues)) <= set(QUEUES)):
            raise ValueError(f"--queues takes some of {', '.join(QUEUES)}, but got {self.queues!r}.")
        return self


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host.lower() == "localhost"
