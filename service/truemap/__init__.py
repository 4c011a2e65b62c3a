"""Project embeddings and measure how far each plot can be trusted."""

import os

# OpenMP's threads spin between parallel loops by default. Whenever anything else wants the cores, such as a
# second job, that makes our many short loops a hundred times slower. A library reads these as it loads.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
os.environ.setdefault(
    "GOMP_SPINCOUNT", "1000"
)  # just enough to bridge two loops, where the runtime allows it
