"""The published study's settings and results."""

from typing import NamedTuple

TITLE = "When t-SNE Lies About Your 3D Embeddings (And Sammon Tells the Truth)"
MODELNET_URL = "https://modelnet.cs.princeton.edu/ModelNet40.zip"
MODEL = "facebook/dinov2-base"

SEAT_CLASSES = ("chair", "stool", "bench", "sofa")
NAMED_CLASSES = (*SEAT_CLASSES, "bed", "car", "airplane", "cone", "desk")
# The article does not list its other eleven, so these are our choice.
OTHER_CLASSES = (
    "bathtub",
    "bookshelf",
    "bottle",
    "cup",
    "dresser",
    "guitar",
    "lamp",
    "monitor",
    "plant",
    "table",
    "toilet",
)
CLASSES = NAMED_CLASSES + OTHER_CLASSES
PER_CLASS = 25
QUICK_CLASSES = 4
QUICK_PER_CLASS = 8
ROWS = 500
PAIRS = 1000
TSNE_SEEDS = 5
UMAP_SEED = 42


class Published(NamedTuple):
    title: str
    trustworthiness: float
    continuity: float
    spearman: float
    seconds: float


TABLE_1 = {
    "pca": Published("PCA", 0.857, 0.930, 0.762, 1.05),
    "tsne": Published("t-SNE", 0.977, 0.967, 0.727, 1.63),
    "umap": Published("UMAP", 0.971, 0.972, 0.651, 23.01),
    "sammon": Published("Sammon", 0.882, 0.939, 0.813, 11.46),
}
TABLE_2 = {
    "cluster_triage": {"pca": "caveat", "tsne": "yes", "umap": "yes", "sammon": "caveat"},
    "comparing_distances": {"pca": "yes", "tsne": "no", "umap": "caveat", "sammon": "yes"},
    "class_separation": {"pca": "caveat", "tsne": "no", "umap": "caveat", "sammon": "yes"},
}
SEAT_AUC = 0.9
CENTROID_DRIFT = 0.22
PLOT_WIDTH = 50.0
