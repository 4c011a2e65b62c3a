"""The operator's settings. Each is a flag of `truemap-service` and a `TRUEMAP_*` variable."""

import os
from pathlib import Path

from joblib import cpu_count
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from truemap.contract.meshes import ModelName


def _memory_gb() -> float:
    """The machine's memory, or the container's quota if that is less."""
    sizes = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for quota in map(Path, ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")):
        if quota.exists() and (text := quota.read_text().strip()).isdigit():
            sizes.append(int(text))
    return round(min(sizes) / 1e9, 1)


class Settings(BaseSettings):
    """Serve the truemap API and its workers. Each flag is also a variable, such as TRUEMAP_DATA_DIR."""

    model_config = SettingsConfigDict(
        env_prefix="TRUEMAP_", cli_prog_name="truemap-service", cli_kebab_case=True, frozen=True
    )

    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    port: int = Field(default=8000, ge=1, le=65535, description="The port to listen on.")
    allowed_hosts: str = Field(
        default="", description="Names to answer to beside localhost, with commas between."
    )
    data_dir: Path = Field(default=Path("truemap-data"), description="Where sets and jobs are kept.")
    model: ModelName = Field(default="facebook/dinov2-base", description="The default mesh encoder.")
    threads: int = Field(
        default_factory=cpu_count, ge=1, description="Threads for each computation; by default the CPU quota."
    )
    memory_gb: float = Field(
        default_factory=_memory_gb,
        gt=0,
        description="The most that one job may need; by default all that there is.",
    )
