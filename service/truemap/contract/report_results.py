"""The results of projections and reports."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import Field

from truemap.contract.classes import Classes, DrawnClasses
from truemap.contract.diagnoses import Data
from truemap.contract.groups import Groups
from truemap.contract.meshes import Recipe
from truemap.contract.methods import METHOD_NAMES
from truemap.contract.points import PointScore
from truemap.contract.schema import Schema, example, part
from truemap.contract.scores import Scores
from truemap.contract.sets import ColumnsRead, Metric
from truemap.contract.verdicts import Use, UseVerdict

FigureName = Literal["layouts", "scores", "focus", "drift", "distances", "stress"]
Coloring = Literal["class", "group"]
FigureFormat = Literal["png", "svg"]
MAX_ROWS_IN_JSON = 50_000
if TYPE_CHECKING:
    DrawnBy = str
else:
    DrawnBy = Literal[*METHOD_NAMES, "supplied"]


class Drift(Schema):
    """How far a layout moves when it is drawn again with other seeds. Lengths are in the layout's units."""

    model_config = example(
        seeds=[0, 1, 2],
        start="random",
        mean=4.1,
        relative=0.21,
        raw_mean=24.0,
        by_label={"cup": 3.2},
        raw_by_label={"cup": 25.1},
    )

    seeds: list[int]
    """The drawn layout's seed, then the other runs'."""
    start: Literal["random", "jitter"]
    """How the other runs started."""
    mean: float
    """The mean distance that a point moves, after Procrustes alignment to the drawn layout."""
    relative: float
    """`mean` divided by the drawn layout's RMS radius."""
    raw_mean: float
    """`mean` without the alignment."""
    by_label: dict[str, float]
    """The mean distance that each class's centroid moves, after alignment."""
    raw_by_label: dict[str, float]
    """`by_label` without the alignment."""


class Projection(Schema):
    """One layout and its scores."""

    model_config = example(
        name="pca",
        method="pca",
        params={"seed": 0, "n_components": 2},
        seconds=0.01,
        coordinates=[[-0.6, 0.1], [-0.7, -0.1], [0.6, 0.1], [0.7, -0.1]],
        scores=part(Scores),
        verdicts={"comparing_distances": part(UseVerdict)},
        worst=[part(PointScore)],
        explained_variance_ratio=[0.98, 0.01],
    )

    name: str
    """The layout's name."""
    method: DrawnBy
    """How it was made."""
    params: dict[str, Any]
    """Every option, with the value that took effect."""
    seconds: float
    """Time to draw it, without scores. With several seeds, it is the mean of their runs."""
    coordinates: list[list[float]] | None = None
    """One row for each vector. Null if not asked for, above 50,000 rows, or for a scored set."""
    scores: Scores
    """How faithful it is."""
    verdicts: dict[Use, UseVerdict]
    """What it can be used for. `class_separation` needs two or more labels."""
    worst: list[PointScore]
    """The ten scored vectors that have the fewest true neighbours drawn near them, the worst first."""
    groups: Groups | None = None
    """Which of its islands are real. Null for a layout of more than three dimensions, or of one point."""
    off_frame: list[str] = Field(default_factory=list)
    """The ids of up to 100 rows that lie so far out that the figures and the page leave them outside."""
    drift: Drift | None = None
    """How much it depends on the seed. Null for one seed, for PCA and for layouts made elsewhere."""
    classes: DrawnClasses | None = None
    """How well the labels stand apart in it. Null without labels."""
    explained_variance_ratio: list[float] | None = None
    """PCA: each component's share of the variance."""
    kl_divergence: float | None = None
    """t-SNE: the final loss."""
    stress: float | None = None
    """Sammon: the final stress."""
    stress_by_iteration: list[float] | None = None
    """Sammon: the stress at the start and after each iteration."""
    stopped: Literal["converged", "max_iter"] | None = None
    """Sammon: why it stopped."""
    notes: list[str] = Field(default_factory=list)
    """Why a value is null, and what was adjusted."""


class LayoutPair(Schema):
    """How far two layouts of a sweep agree."""

    model_config = example(a="tsne-perplexity-5", b="tsne-perplexity-50", shared_neighbors=0.7, spearman=0.6)

    a: str
    """One layout."""
    b: str
    """The other."""
    shared_neighbors: float | None
    """The share of a point's ten drawn nearest that they have in common."""
    spearman: float | None
    """The rank correlation of their distances."""


class Sweep(Schema):
    """The layouts that came of an entry with a list of values."""

    model_config = example(
        name="tsne",
        layouts=["tsne-perplexity-5", "tsne-perplexity-50"],
        best={"reading_neighbors": "tsne-perplexity-5"},
        agreement=[part(LayoutPair)],
    )

    name: str
    """The entry's name."""
    layouts: list[str]
    """Their names in `projections`."""
    best: dict[Use, str | None]
    """The best of them for each use, or null if every verdict is `no`."""
    agreement: list[LayoutPair]
    """Each pair of them."""


class Provenance(Schema):
    """What a result was computed from. The same provenance and request give the same result."""

    model_config = example(
        data_sha256="9f86d081...", set="chairs", revision=1, versions={"truemap": "0.1.0"}, threads=2
    )

    data_sha256: str
    """A hash of the distinct vectors, whatever their order."""
    set: str | None
    """The set, or null for vectors sent along."""
    revision: int | None
    """The set's revision when the job was accepted."""
    recipe: Recipe | None = None
    """For a mesh set, how its vectors were made."""
    versions: dict[str, str]
    """The versions of truemap and of the libraries that compute."""
    device: str = "cpu"
    """Where it was computed: `cpu`, or `cuda` with the card's name."""
    threads: int
    """The number of threads."""


class Report(Schema):
    """Layouts and their scores, in the order of the set's rows."""

    model_config = example(
        n=4,
        n_distinct=4,
        dim=3,
        metric="euclidean",
        ids=["a", "b", "c", "d"],
        labels=["cup", "cup", "bed", "bed"],
        classes=part(Classes),
        projections=[part(Projection)],
        best={"comparing_distances": "pca"},
        sweeps=[],
        figures=["layouts", "scores", "distances"],
        provenance=part(Provenance),
    )

    n: int
    """Rows."""
    n_distinct: int
    """Distinct vectors. Each counts once in a score."""
    dim: int
    """Numbers in each vector."""
    metric: Metric
    """How original distances were measured."""
    ids: list[str] | None
    """The rows' ids. Null above 50,000 rows."""
    labels: list[str | None] | None
    """The rows' labels. Null without labels, or above 50,000 rows."""
    columns: ColumnsRead | None = None
    """For a file with columns, how it was read."""
    other_columns: list[str] = Field(default_factory=list)
    """The rows' other columns. Their values for the rows that `data` lists are in the job's `excerpts`."""
    data: Data | None = None
    """What the vectors themselves are like. A projection has none."""
    classes: Classes | None
    """How well the labels stand apart in the original space. Null without labels."""
    projections: list[Projection]
    """The layouts, in the order asked for."""
    best: dict[Use, str | None]
    """The best layout for each use, or null if every verdict is `no`."""
    baseline: Scores | None = None
    """The scores of a random linear projection to 2-D, which a layout should beat."""
    sweeps: list[Sweep]
    """One for each entry that gave a list of values."""
    figures: list[FigureName]
    """The figures that can be drawn of this report."""
    provenance: Provenance
    """What all this was computed from."""
    notes: list[str] = Field(default_factory=list)
    """About the job as a whole, such as why it did not use the GPU."""
