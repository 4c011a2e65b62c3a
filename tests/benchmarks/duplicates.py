"""Mesh checks on real meshes with the truth known by construction, beside DINOv2's cosine at its best."""

import tarfile
import tempfile
from pathlib import Path

import numpy as np

from tests.benchmarks.data import SHARED
from tests.benchmarks.timing import warm_service
from tests.shapes import copies
from truemap.meshes.perturb import perturbed
from truemap.meshes.read import read_mesh

N_REAL = 320
FORMATS = [".stl", ".ply", ".obj", ".glb"]
HANDED = "Mirror image of a twisted mesh"
THIN = "Sheets of 1 and 2 mm, rods of 3 and 4 mm"
# For each kind of copy: how it is made, and whether it is the same surface.
KINDS = {
    "Moved, in other units, rounded, re-triangulated": (copies.disguised, True),
    "Decimated": (lambda mesh, rng: copies.reposed(perturbed(mesh, "decimated", 0), rng), None),
    "Noised": (
        lambda mesh, rng: copies.reposed(perturbed(mesh, "noised", int(rng.integers(2**31))), rng),
        None,
    ),
    HANDED: (lambda mesh, rng: copies.disguised(copies.mirrored(mesh), rng), False),
    "Stretched by 2%": (lambda mesh, rng: copies.disguised(copies.stretched(mesh), rng), False),
    "With a hole of 1%": (lambda mesh, rng: copies.disguised(copies.with_hole(mesh, rng), rng), False),
    "With a bump of 1%": (lambda mesh, rng: copies.disguised(copies.with_bump(mesh, rng), rng), False),
}
THIN_PAIRS = {
    "thin sheet": (copies.box(1000, 500, 1), copies.box(1000, 500, 2)),
    "thin square": (copies.box(1000, 1000, 1), copies.box(1000, 1000, 2)),
    "thin rod": (copies.rod(3), copies.rod(4)),
    "thin bar": (copies.box(1000, 3, 3), copies.box(1000, 4, 4)),
}


def study_meshes():
    with tarfile.open(SHARED / "study-meshes.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            yield Path(member.name).name, archive.extractfile(member).read()


def run(n_real=N_REAL, with_cosine=True, seed=11):
    rng = np.random.default_rng(seed)
    files = list(study_meshes())
    originals = {files[at][0]: read_mesh(*files[at]) for at in rng.permutation(len(files))[:n_real]}
    originals |= copies.symmetric_shapes()
    # A twist leaves a ball as it is, and has little to take hold of in a box.
    twistable = {
        name: mesh for name, mesh in originals.items() if len(mesh.vertices) > 50 and "ball" not in name
    }
    twisted = {name: copies.twisted(mesh) for name, mesh in twistable.items()}
    cases = {}
    for kind, (make, _) in KINDS.items():
        known = twisted if kind == HANDED else originals
        cases[kind] = known, {name: make(mesh, rng) for name, mesh in known.items()}
    cases[THIN] = [{name: pair[side] for name, pair in THIN_PAIRS.items()} for side in (0, 1)]

    relations, cosines = {}, {}
    with warm_service() as (_, client), tempfile.TemporaryDirectory() as scratch:
        for number, (kind, (known, changed)) in enumerate(cases.items()):
            catalogue = _write(Path(scratch, f"{number}-known"), known, lambda: ".obj")
            batch = _write(
                Path(scratch, f"{number}-changed"), changed, lambda: rng.choice(FORMATS), "copy of "
            )
            relations[kind] = _relations(client.check([catalogue, batch], prefer="first"), known)
            if with_cosine:
                cosines[kind] = _cosines(client, number, catalogue, batch)
    threshold = _best_threshold(cosines) if with_cosine else None
    for kind, found in relations.items():
        missed = [name for name, relation in found.items() if (relation == "same") != _is_same(kind)]
        row = {
            "Copy": kind,
            "Pairs": len(found),
            "`same`": sum(relation == "same" for relation in found.values()),
            "Any relation": sum(relation is not None for relation in found.values()),
        }
        if with_cosine:
            row[f"Cosine of {threshold:.4f} or more"] = int((cosines[kind] >= threshold).sum())
        yield row | {"Wrong": ", ".join(missed[:5]) if _is_same(kind) is not None else ""}


def _is_same(kind):
    """None where either answer is right."""
    return KINDS[kind][1] if kind in KINDS else False


def _write(folder, meshes, choose_suffix, prefix=""):
    folder.mkdir()
    for name, mesh in meshes.items():
        suffix = choose_suffix()
        (folder / f"{prefix}{name}{suffix}").write_bytes(copies.saved(mesh, suffix))
    return folder


def _relations(check, names):
    """Each copy's relation to its original. Real duplicates among the meshes stand for each other."""
    survivor = {_name(row.id): _name(row.matched) for row in check.drop}
    related = {(_name(pair.a), _name(pair.b)): pair.relation for pair in check.review}
    found = {}
    for name in names:
        original, copy = (survivor.get(each, each) for each in (name, f"copy of {name}"))
        found[name] = "same" if original == copy else related.get((original, copy))
    return found


def _name(row_id):
    return row_id.rpartition(".")[0]


def _cosines(client, number, catalogue, batch):
    for folder in (catalogue, batch):
        client.embed(str(number), folder)
    rows = client.rows(str(number))
    vectors = dict(zip(map(_name, rows.ids), rows.vectors, strict=True))
    return np.array(
        [
            vector @ vectors[f"copy of {name}"]
            for name, vector in vectors.items()
            if f"copy of {name}" in vectors
        ]
    )


def _best_threshold(cosines):
    """The one that errs least, where a missed copy and a wrongly matched part weigh the same in all."""
    same = np.concatenate([values for kind, values in cosines.items() if _is_same(kind)])
    different = np.concatenate([values for kind, values in cosines.items() if _is_same(kind) is False])
    return min(same, key=lambda threshold: (same < threshold).mean() + (different >= threshold).mean())
