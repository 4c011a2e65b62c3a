# CUDA 13 still supports the T4, and needs driver 580 or later. torch's wheel brings the CUDA libraries.
FROM nvidia/cuda:13.0.1-base-ubuntu24.04 AS base
# Open3D needs the libraries just to be imported.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        ca-certificates python3 libegl1 libgl1 libgomp1 libudev1 libusb-1.0-0 libx11-6 \
    && rm -rf /var/lib/apt/lists/*

FROM base AS build
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3-venv \
    && rm -rf /var/lib/apt/lists/*
WORKDIR /source
COPY constraints.txt pyproject.toml README.md ./
COPY service service
COPY client client
RUN python3 -m venv /opt/truemap \
    && /opt/truemap/bin/pip install --no-cache-dir --constraint constraints.txt . ./client

FROM base
RUN useradd --uid 10001 --create-home truemap && install -d -o truemap /data /cache
COPY --from=build /opt/truemap /opt/truemap
ENV PATH=/opt/truemap/bin:$PATH \
    TRUEMAP_HOST=0.0.0.0 \
    TRUEMAP_DATA_DIR=/data \
    HF_HOME=/cache/models \
    NUMBA_CACHE_DIR=/cache/numba \
    MPLCONFIGDIR=/cache/matplotlib
USER 10001
VOLUME ["/data", "/cache"]
EXPOSE 8000
HEALTHCHECK --start-period=5m \
    CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["truemap-service"]
