"""The study's 500 meshes, from an upload to a stored set, with an encoder that takes no time."""

import os
import tarfile
import tempfile
import time
from pathlib import Path

import psutil

from tests.benchmarks import data
from tests.benchmarks.timing import seconds, warm_service

# Every process of the service runs this as it starts. The stand-in has a GPU's batches.
INSTANT_ENCODER = """
import sys, types

class Encoder:
    device = "cuda"

    def __init__(self, model, reference):
        pass

    def encode(self, views):
        return views.reshape(len(views), -1)[:, 7::1500][:, :384].astype("float32")

sys.modules["truemap.meshes.encode"] = types.SimpleNamespace(Encoder=Encoder)
"""


def core_seconds(service):
    processes = [psutil.Process(service.process.pid), *service.children()]
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def run():
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(data.SHARED / "study-meshes.tar.xz") as archive:
            archive.extractall(Path(folder, "meshes"), filter="data")
        Path(folder, "sitecustomize.py").write_text(INSTANT_ENCODER)
        os.environ["PYTHONPATH"] = os.pathsep.join([folder, os.environ.get("PYTHONPATH", "")])
        with warm_service() as (service, client):
            files = sorted(path for path in Path(folder, "meshes").rglob("*") if path.is_file())
            client.embed("first", files[:4], pose="upright", up_axis="x")  # starts the processes
            for pose in ("upright", "canonical"):
                spent = core_seconds(service)
                started = time.perf_counter()
                embedded = client.embed(pose, Path(folder, "meshes"), pose=pose).embedded
                took = time.perf_counter() - started
                yield {
                    "Pose": pose,
                    "Time": seconds(took),
                    "Meshes a second": f"{embedded / took:.0f}",
                    "For each core": f"{embedded / (core_seconds(service) - spent):.0f}",
                }
