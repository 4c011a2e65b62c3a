"""What the study found."""

from dataclasses import dataclass
from typing import Literal

from truemap_client.reports import Drift, Report
from truemap_client.results import FailedMesh

Outcome = Literal["held", "failed", "within noise", "not measured"]


@dataclass(frozen=True)
class Claim:
    statement: str
    outcome: Outcome
    evidence: str


@dataclass(frozen=True)
class Study:
    set: str
    report: Report
    """The four layouts, scored over all pairs."""
    sampled: Report
    """The same layouts, scored over as many pairs as the article used."""
    drifts: list[Drift]
    """t-SNE's, from its own start with a jitter and from random starts."""
    claims: list[Claim]
    failed: list[FailedMesh]
