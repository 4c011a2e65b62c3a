"""How meshes become vectors."""

from typing import Literal, NamedTuple

from pydantic import Field

from truemap.contract.schema import Schema, example

ModelName = Literal["facebook/dinov2-base", "facebook/dinov2-small"]
Pose = Literal["canonical", "upright"]
UpAxis = Literal["x", "y", "z"]
Change = Literal["rotated", "rescaled", "rounded", "decimated", "noised"]


class Model(NamedTuple):
    revision: str
    dim: int
    sha256: str
    """Of that revision's `model.safetensors`."""


MODELS: dict[ModelName, Model] = {
    "facebook/dinov2-base": Model(
        "f9e44c814b77203eaa57a6bdbbd535f21ede1415",
        768,
        "d73036b56966966d07975d696bde331762f37297e2f095de8cea0040c3aa0841",
    ),
    "facebook/dinov2-small": Model(
        "ed25f3a31f01632728cabb09d1542f84ab7b0056",
        384,
        "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    ),
}

RECIPE_VERSION = 1
"""Raise this with any change to reading, posing or rendering that moves the vectors."""


class Recipe(Schema):
    """Everything that decides a mesh's vector. Vectors are comparable only within one recipe."""

    model_config = example(
        model="facebook/dinov2-base",
        revision=MODELS["facebook/dinov2-base"].revision,
        pose="upright",
        up_axis="z",
        version=1,
    )

    model: ModelName
    """The encoder, by its name on Hugging Face."""
    revision: str
    """The commit of the encoder's weights."""
    pose: Pose
    """`canonical` turns each mesh to a pose that depends on its shape alone; `upright` keeps it as stored."""
    up_axis: UpAxis | None
    """The axis that points up in the files. Null for `canonical`, which does not depend on it."""
    version: int
    """The version of the rendering."""
    reference: bool = Field(default=False, exclude_if=lambda reference: not reference)
    """Whether the encoder is that of `transformers`, in float32. It is left out where false."""

    @classmethod
    def of(cls, model: ModelName, pose: Pose, up_axis: UpAxis = "z", reference: bool = False) -> "Recipe":
        return cls(
            model=model,
            revision=MODELS[model].revision,
            pose=pose,
            up_axis=up_axis if pose == "upright" else None,
            version=RECIPE_VERSION,
            reference=reference,
        )

    def __str__(self) -> str:
        up = f", {self.up_axis} up" if self.up_axis else ""
        through = " through transformers" if self.reference else ""
        return f"{self.model}@{self.revision[:7]}{through}, pose {self.pose}{up}, version {self.version}"


class RenderTarget(NamedTuple):
    """What is rendered: a stored mesh file, or a copy of it with a seeded change."""

    source: str
    change: Change | None = None
    seed: int = 0

    def __str__(self) -> str:
        return f"{self.source} {self.change} {self.seed}" if self.change else self.source


class RecipeOptions(Schema):
    """A choice of recipe. What is left out follows the set, or else the service's defaults."""

    model: ModelName | None = None
    """The encoder."""
    pose: Pose | None = None
    """`canonical` (the default) finds copies however they are turned; `upright` keeps meshes as stored."""
    up_axis: UpAxis | None = None
    """With `pose=upright`, the axis that points up in the files. The default is z."""
    reference: bool | None = None
    """Encode through `transformers` in float32, which is several times slower."""

    def completed(self, base: Recipe) -> Recipe:
        reference = base.reference if self.reference is None else self.reference
        up_axis = self.up_axis or base.up_axis or "z"
        return Recipe.of(self.model or base.model, self.pose or base.pose, up_axis, reference)


class FailedMesh(Schema):
    """A file that gave no vector."""

    model_config = example(id="chair/7.off", detail="The file ends after 3 of its 4 faces.")

    id: str
    """The file's name, or its path in the archive."""
    detail: str
    """The cause."""


class Embedding(Schema):
    """The result of a mesh job."""

    model_config = example(embedded=31, cached=8, failed=[], set="chairs", n=31, revision=1)

    embedded: int
    """Files whose vector is now in the set."""
    cached: int
    """How many of those needed no encoding, because the same content had been seen."""
    failed: list[FailedMesh]
    """The other files, each with its cause."""
    set: str
    """The set's name."""
    n: int
    """Rows in the set afterwards."""
    revision: int
    """The set's revision afterwards."""
