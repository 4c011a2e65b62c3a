# docker build -t truemap:0.2.0 .                                 for an NVIDIA GPU, or else the CPU
# docker build -t truemap:0.2.0-cpu --build-arg DEVICE=cpu .      a smaller image, for the CPU alone
ARG DEVICE=cuda

# CUDA 13 still supports the T4, and needs driver 580 or later. torch's wheels bring the CUDA libraries.
FROM nvidia/cuda:13.0.1-base-ubuntu24.04 AS cuda
# Triton compiles a small launcher for each kernel as it runs, so it needs a C compiler and Python's headers.
ENV UV_TORCH_BACKEND=cu130 DEVICE_PACKAGES="gcc libc6-dev python3-dev" DEVICE_EXTRAS="--extra gpu"

FROM debian:12.11-slim AS cpu
ENV UV_TORCH_BACKEND=cpu DEVICE_PACKAGES="" DEVICE_EXTRAS=""

# hadolint ignore=DL3006
FROM ${DEVICE} AS base
# A distribution drops old versions, so these have no pins.
# hadolint ignore=DL3008,SC2086
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates libgomp1 python3 tini $DEVICE_PACKAGES \
    && rm -rf /var/lib/apt/lists/*

FROM base AS build
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3-venv \
    && rm -rf /var/lib/apt/lists/*
RUN python3 -m venv /opt/uv \
    && /opt/uv/bin/pip install --no-cache-dir uv==0.13.8 \
    && python3 -m venv --without-pip /opt/truemap
ENV UV_PYTHON=/opt/truemap/bin/python UV_CONSTRAINT=constraints.txt UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1
WORKDIR /source
# The dependencies first, so that a change to the code does not fetch them again.
COPY constraints.txt pyproject.toml ./
# hadolint ignore=SC2086
RUN /opt/uv/bin/uv pip install --requirements pyproject.toml --extra meshes --extra cluster --extra reference $DEVICE_EXTRAS
COPY README.md ./
COPY service service
COPY client client
RUN /opt/uv/bin/uv pip install . ./client
# Kernels are compiled for the processor that builds the image. On another kind, the first start compiles its own.
RUN NUMBA_CACHE_DIR=/opt/truemap/kernels /opt/truemap/bin/python -m truemap.tasks.warmup \
    && date > /opt/truemap/kernels/built \
    && chmod -R a+rX /opt/truemap/kernels

FROM base
RUN useradd --uid 10001 --home-dir /cache truemap && install -d -o truemap /data /cache
COPY --from=build /opt/truemap /opt/truemap
# Only /data, /cache and /tmp are written to, so the root can be read-only.
ENV PATH=/opt/truemap/bin:$PATH \
    HOME=/cache \
    HF_HOME=/cache/models \
    NUMBA_CACHE_DIR=/cache/numba \
    TRITON_CACHE_DIR=/cache/triton \
    MPLCONFIGDIR=/cache/matplotlib \
    TRUEMAP_HOST=0.0.0.0 \
    TRUEMAP_PORT=8000 \
    TRUEMAP_DATA_DIR=/data
USER 10001
VOLUME ["/data", "/cache", "/tmp"]
EXPOSE 8000
HEALTHCHECK --start-period=5m \
    CMD ["python", "-c", "import http.client as h, os; c = h.HTTPConnection('127.0.0.1', os.environ['TRUEMAP_PORT']); c.request('GET', '/readyz'); exit(c.getresponse().status != 200)"]
# numba reads a cache only where it can also write, so the compiled kernels are copied to the volume.
ENTRYPOINT ["tini", "-s", "--", "sh", "-c", "cmp -s /opt/truemap/kernels/built /cache/numba/built || { rm -rf /cache/numba; cp -r /opt/truemap/kernels /cache/numba; }; exec truemap-service \"$@\"", "truemap-service"]
