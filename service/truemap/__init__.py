"""Project embeddings and measure how far each plot can be trusted."""

import os

# OpenMP's threads spin between parallel loops by default. Whenever anything else wants the cores, such as a
# second job, that makes our many short loops a hundred times slower. It is read once, as a library loads.
os.environ.setdefault("OMP_WAIT_POLICY", "passive")
