"""The operator's settings. Each is a flag of `truemap-service` and a `TRUEMAP_*` variable."""

from pathlib import Path

from joblib import cpu_count
from pydantic import Field
from pydantic_settings import BaseSettings, SettingsConfigDict

from truemap.contract.meshes import ModelName


class Settings(BaseSettings):
    """Serve the truemap API and its workers. Each flag is also a variable, such as TRUEMAP_DATA_DIR."""

    model_config = SettingsConfigDict(
        env_prefix="TRUEMAP_", cli_prog_name="truemap-service", cli_kebab_case=True, frozen=True
    )

    host: str = Field(default="127.0.0.1", description="The address to listen on.")
    port: int = Field(default=8000, ge=1, le=65535, description="The port to listen on.")
    data_dir: Path = Field(default=Path("truemap-data"), description="Where sets and jobs are kept.")
    model: ModelName = Field(default="facebook/dinov2-base", description="The default mesh encoder.")
    threads: int = Field(
        default_factory=cpu_count, ge=1, description="Threads for each computation; by default the CPU quota."
    )
