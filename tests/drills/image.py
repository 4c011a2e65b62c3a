"""`./run drill image ROOT`: the CPU image without a Docker engine. Run it as root.

ROOT comes from `debootstrap --variant=minbase bookworm ROOT`, and stands in for the base image. This follows
the Dockerfile's own steps in copies of it, starts the entry point as the image's user on a read-only root,
and embeds a mesh. The steps and the service use this machine's resolver and certificates.
"""

import argparse
import json
import os
import re
import shlex
import shutil
import ssl
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from tests.service import SMALL_MODEL, Service
from truemap_client import Client
from truemap_client.study.shapes import write_seats

REPOSITORY = Path(__file__).parents[2]
CERTIFICATES = "/etc/drill.crt"


@dataclass
class Stage:
    root: Path
    environment: dict
    settings: dict = field(default_factory=lambda: {"WORKDIR": "/", "USER": "0"})

    def at(self, path):
        return self.root / Path(self.settings["WORKDIR"], path).relative_to("/")

    def command(self, words, variables, binds, read_only=False):
        """In a mount namespace of its own, so that the mounts end with it."""
        root, user = shlex.quote(str(self.root)), self.settings["USER"]
        binds = {"/dev": "/dev", "/proc": "/proc", "/sys": "/sys"} | binds
        script = [f"mount --bind {root} {root}"]
        script += [
            f"mount --rbind {shlex.quote(str(source))} {root}{place}" for place, source in binds.items()
        ]
        script += [f"mount -o remount,bind,ro {root}"] * read_only
        settings = [f"{name}={value}" for name, value in (self.environment | variables).items()]
        inside = [
            "env",
            "-i",
            "-C",
            self.settings["WORKDIR"],
            f"SSL_CERT_FILE={CERTIFICATES}",
            *settings,
            *words,
        ]
        script.append(f"exec chroot --userspec={user}:{user} {root} {shlex.join(inside)}")
        return ["unshare", "--mount", "sh", "-ec", "\n".join(script)]


def copy(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    subprocess.run(["cp", "--archive", "--no-target-directory", source, target], check=True)


def build(clean, scratch, wheels):
    text = re.sub(r"(?m)^#.*\n|\\\n", "", (REPOSITORY / "Dockerfile").read_text()).replace("${DEVICE}", "cpu")
    stages, stage = {}, None
    variables = {"PIP_CERT": CERTIFICATES, "UV_HTTP_TIMEOUT": "300", "DEBIAN_FRONTEND": "noninteractive"}
    for instruction, rest in re.findall(r"(?m)^([A-Z]+) +(.*)$", text):
        print(instruction, rest, flush=True)
        words = shlex.split(rest)
        match instruction:
            case "ARG":
                pass
            case "FROM":
                parent = stages.get(words[0]) or Stage(clean, {"PATH": os.defpath + ":/usr/sbin:/sbin"})
                name = words[2] if "AS" in words else "image"
                stage = stages[name] = Stage(scratch / name, dict(parent.environment))
                copy(parent.root, stage.root)
                for file in ("/etc/resolv.conf", "/etc/hosts"):
                    shutil.copyfile(file, stage.at(file))
                shutil.copyfile(ssl.get_default_verify_paths().cafile, stage.at(CERTIFICATES))
            case "ENV":
                path = stage.environment["PATH"]
                stage.environment |= dict(word.replace("$PATH", path).split("=", 1) for word in words)
            case "COPY":
                source = (
                    stages[words.pop(0).partition("=")[2]].root
                    if words[0].startswith("--from")
                    else REPOSITORY
                )
                *names, target = words
                for name in names:
                    copy(
                        source / name.lstrip("/"), stage.at(target + name if target.endswith("/") else target)
                    )
            case "RUN":
                if wheels:
                    stage.environment.pop("UV_TORCH_BACKEND", None)
                found = {"UV_FIND_LINKS": "/mnt"} if wheels else {}
                command = stage.command(
                    ["sh", "-c", rest], variables | found, {"/mnt": wheels} if wheels else {}
                )
                subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
            case _:
                stage.settings[instruction] = rest
                stage.at(".").mkdir(exist_ok=True)
    return stage


def drill(clean, scratch, wheels):
    image = build(clean, scratch, wheels)
    volumes = {place: scratch / f"volume{place}" for place in json.loads(image.settings["VOLUME"])}
    for place, volume in volumes.items():
        copy(image.at(place), volume)
    service = Service(scratch / "service")
    variables = {name: value for name, value in os.environ.items() if name.startswith("HF_HUB_")} | {
        "TRUEMAP_HOST": "127.0.0.1",
        "TRUEMAP_PORT": str(service.port),
        "TRUEMAP_MODEL": SMALL_MODEL,
    }
    service.command = image.command(
        json.loads(image.settings["ENTRYPOINT"]), variables, volumes, read_only=True
    )
    check = image.command(
        json.loads(image.settings["HEALTHCHECK"].partition("CMD")[2]), variables, volumes, True
    )
    write_seats(scratch / "seats", per_class=4)
    with service, Client(service.url) as client:
        assert subprocess.run(check, check=False).returncode == 1, "it is healthy before it is warm"
        service.wait_for("/readyz")
        subprocess.run(check, check=True)
        shipped, cached = (
            sorted(folder.rglob("*.nbc")) for folder in (image.at("/opt/truemap/kernels"), volumes["/cache"])
        )
        assert len(cached) == len(shipped) > 0, "the first start compiled something"
        embedded = client.embed("seats", scratch / "seats")
        assert (embedded.n, embedded.failed) == (16, [])
        report = client.report("seats", seeds=1)
        service.http.get(f"/v1/jobs/{report.job}/figures/layouts.png").raise_for_status()
    assert service.process.returncode == 0
    print(service.log.read_text())
    print("Size:", subprocess.check_output(["du", "-sh", image.root], text=True).split()[0])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./run drill image")
    parser.add_argument("root", type=Path)
    parser.add_argument(
        "--wheels", type=Path, help="a folder with torch's CPU wheel, in place of PyTorch's index"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        drill(options.root, Path(folder), options.wheels)
