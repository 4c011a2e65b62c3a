"""Finding 5% of labels that were flipped at random, beside cleanlab with each of two classifiers."""

from functools import partial

import numpy as np
from cleanlab.filter import find_label_issues
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier

from tests.benchmarks import data
from tests.benchmarks.timing import best, ratio, seconds
from tests.cases import single_threaded_blas
from tests.diagnoses.cases import f1, flipped
from truemap.devices.cpu import CPU
from truemap.diagnoses.labels import N_VOTERS, LabelDiagnosis
from truemap.space.prepared import prepare
from truemap.space.space import Space

CLASSIFIERS = {
    "neighbours": KNeighborsClassifier(10, weights="distance"),
    "logistic": LogisticRegression(C=10),
}


def cleanlab(classifier, vectors, labels):
    chances = cross_val_predict(classifier, vectors, labels, method="predict_proba")
    return np.flatnonzero(find_label_issues(labels, chances, n_jobs=1))


def graph_of(vectors):
    with single_threaded_blas():
        prepared = prepare(vectors, "euclidean")
        return prepared, Space.of(prepared.points, CPU, all_pairs=True).with_full_graph(N_VOTERS)


def ours(prepared, space, labels):
    return np.flatnonzero(LabelDiagnosis(space, list(map(str, labels)), prepared.point_of_row).is_suspect())


def run():
    for name, (vectors, clean) in data.labelled().items():
        labels, is_flipped = flipped(clean, np.random.default_rng(7))
        peers = {
            title: best(partial(cleanlab, each, vectors, labels), runs=2)
            for title, each in CLASSIFIERS.items()
        }
        better = max(peers, key=lambda title: f1(peers[title][1], is_flipped))
        theirs, their_rows = peers[better]
        searching, graph = best(partial(graph_of, vectors))
        voting, rows = best(partial(ours, *graph, labels))
        yield {
            "Data": name,
            "cleanlab's better classifier": f"{better}, {seconds(theirs)}",
            "F1, cleanlab / ours": f"{f1(their_rows, is_flipped):.2f} / {f1(rows, is_flipped):.2f}",
            "Ours in a report": f"{seconds(voting)}, {ratio(theirs, voting)}",
            "With its own search": f"{seconds(searching + voting)}, {ratio(theirs, searching + voting)}",
            "Named when clean": f"{len(ours(*graph, clean)) / len(clean):.1%}",
        }
