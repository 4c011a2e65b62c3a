"""The findings about the data, in plain sentences."""

from truemap.contract.diagnoses import Data, Health
from truemap.contract.errors import quoted

N_EXAMPLES = 3
WEAK_ACCURACY = 0.25
"""Of the way from chance to 1. Below it, the vectors say little about the labels."""


def summary(data: Data, n_rows: int, chance: float | None) -> list[str]:
    """`chance` is the accuracy that unrelated labels would have."""
    sentences = [warning.message for warning in data.health.warnings]
    sentences += _health(data.health)
    if data.outliers:
        worst = ", ".join(quoted(each.id) for each in data.outliers[:N_EXAMPLES])
        sentences.append(
            f"Outliers, which lie far from all other rows: {data.n_outliers:,} of {n_rows:,}. "
            f"The worst: {worst}."
        )
    else:
        sentences.append("No row stands out from the others.")
    return sentences + ([] if chance is None else _labels(data, chance))


def _health(health: Health) -> list[str]:
    if not (health.random_similarity and health.neighbor_similarity):
        return []
    return [
        f"The vectors spread over about {health.effective_rank:.0f} effective "
        f"dimension{'s' * (round(health.effective_rank) != 1)}. The usual cosine is "
        f"{health.random_similarity.median:.3f} between random rows, and "
        f"{health.neighbor_similarity.median:.3f} between a row and its nearest."
    ]


def _labels(data: Data, chance: float) -> list[str]:
    assert data.accuracy is not None and data.accuracy.value is not None
    accuracy = f"{data.accuracy.value:.1%} of the labelled rows have the label of their nearest row"
    if data.accuracy.value - chance < WEAK_ACCURACY * (1 - chance):
        return [f"The vectors say little about the labels: {accuracy}, and chance would give {chance:.1%}."]
    sentences = [f"{accuracy}."]
    if data.confused:
        pair = data.confused[0]
        sentences[0] += f" The most confused classes are {quoted(pair.a)} and {quoted(pair.b)}."
    if data.suspect_labels:
        first = data.suspect_labels[0]
        sentences.append(
            f"{data.n_suspect_labels:,} of the labels may well be wrong. For example, {quoted(first.id)} is "
            f"labelled {quoted(first.label)}, but lies among {quoted(first.suggested)}."
        )
    return sentences
