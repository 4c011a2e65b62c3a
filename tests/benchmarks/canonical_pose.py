"""How well the canonical pose finds copies, and what it costs in class retrieval.

    python tests/benchmarks/canonical_pose.py MESHES [--save vectors.npz] [--fit]

MESHES is an archive or a folder of `<class>/[train/]<file>`. Every fourth mesh of each class is held out:
copies are made only of those, and `--fit` learns the weights of the upright rule only from the others.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
import trimesh
from scipy.optimize import minimize
from scipy.special import logsumexp

from truemap.contract.meshes import MODELS, Recipe
from truemap.meshes.archives import folder_label, members
from truemap.meshes.canonical import Cues, candidates, canonical_rotation
from truemap.meshes.encode import Encoder
from truemap.meshes.perturb import perturbed
from truemap.meshes.pose import posed
from truemap.meshes.read import READERS, read_mesh
from truemap.meshes.render import render_views

THRESHOLD = 0.98


def load(source):
    if source.is_dir():
        paths = (path for path in source.rglob("*") if path.suffix.lower() in READERS)
        files = {path.relative_to(source).as_posix(): path.read_bytes() for path in paths}
    else:
        with source.open("rb") as file:
            files = dict(members(source.name, file))
    return {name: read_mesh(name, files[name]).fitted() for name in sorted(files)}


def held_out(names):
    seen = Counter()
    for name in names:
        seen[folder_label(name)] += 1
        if seen[folder_label(name)] % 4 == 2:
            yield name


def resaved(name, mesh, seed):
    """Rotated, rescaled, a third of the faces split, rounded to four digits, and saved in another format."""
    random = np.random.default_rng(seed)
    mesh = perturbed(perturbed(mesh, "rotated", seed), "rescaled", seed)
    split = random.random(len(mesh.faces)) < 1 / 3
    a, b, c = mesh.faces[split].T
    middles = len(mesh.vertices) + np.arange(len(a))
    vertices = np.vstack([mesh.vertices, (mesh.vertices[a] + mesh.vertices[b]) / 2])
    faces = np.vstack(
        [mesh.faces[~split], np.column_stack([a, middles, c]), np.column_stack([middles, b, c])]
    )
    rounded = np.char.mod("%.4g", vertices).astype(float)
    suffix = random.choice([suffix for suffix in READERS if not name.lower().endswith(suffix)])
    data = trimesh.Trimesh(rounded, random.permutation(faces), process=False).export(file_type=suffix[1:])
    return read_mesh(f"copy{suffix}", data.encode() if isinstance(data, str) else data)


def turned(change):
    return lambda _, mesh, seed: perturbed(perturbed(mesh, change, seed), "rotated", seed)


COPIES = {"resaved": resaved, "decimated": turned("decimated"), "noised": turned("noised")}


def known_up(name, mesh, frames, cues):
    """Which of the six candidates may be up. ModelNet is stored +Z up, and three classes have a rule."""
    lengths = np.ptp(mesh.vertices @ frames[:, 2].T, axis=0)
    if name.lower().endswith(".off"):
        return frames[:, 2, 2] == frames[:, 2, 2].max()
    return {
        "person": np.isclose(lengths, lengths.max()),
        "bottle": np.isclose(lengths, lengths.max()) & (cues[:, Cues._fields.index("hull_flare")] < 0),
        "airplane": np.isclose(lengths, lengths.min()),
    }.get(folder_label(name), np.zeros(6, bool))


def fit(meshes):
    cues, right = [], []
    for name, mesh in meshes.items():
        frames, own_cues, _ = candidates(mesh)
        if (up := known_up(name, mesh, frames, own_cues)).any():
            cues.append(own_cues - own_cues.mean(axis=0))
            right.append(up)
    scale = np.std(cues, axis=(0, 1))
    standardised = np.array(cues) / scale

    def loss(weights):
        scores = standardised @ weights
        return (logsumexp(scores, axis=1) - logsumexp(scores, axis=1, b=right)).sum() + weights @ weights / 2

    return Cues(*(minimize(loss, np.zeros(len(scale))).x / scale).round(1).tolist())


def measure(meshes, held, model, save):
    encoder, recipe = Encoder(model), Recipe.of(model, "canonical")

    def vector(mesh):
        return encoder.encode(render_views(posed(mesh, recipe))[None])[0]

    upright = [
        canonical_rotation(meshes[name])[2, 2] > 0.95 for name in held if name.lower().endswith(".off")
    ]
    print(f"held-out OFF meshes that stand as stored: {sum(upright)} of {len(upright)}", flush=True)

    ids = list(meshes)
    labels = np.array([folder_label(name) for name in ids])
    vectors = np.array([vector(mesh) for mesh in meshes.values()])
    if save:
        np.savez(save, vectors=vectors, ids=ids, labels=labels)
    similarities = vectors @ vectors.T
    np.fill_diagonal(similarities, -1)
    shares = (labels[np.argsort(-similarities, axis=1)[:, :5]] == labels[:, None]).mean(axis=1)
    print(f"same-class share of the 5 nearest: {shares.mean():.3f} over {len(ids)} meshes")
    print(f"  for the held-out ones: {shares[np.isin(ids, held)].mean():.3f}")
    print(f"pairs of meshes at cosine {THRESHOLD}: {(similarities >= THRESHOLD).sum() // 2}", flush=True)

    for kind, copy in COPIES.items():
        cosines = np.array(
            [
                vector(copy(name, meshes[name], seed)) @ vectors[ids.index(name)]
                for seed, name in enumerate(held)
            ]
        )
        found = (cosines >= THRESHOLD).sum()
        print(f"{kind}: {found} of {len(held)} at cosine {THRESHOLD}, median {np.median(cosines):.4f}")
        print("  lowest:", *(f"{held[i]} {cosines[i]:.3f}" for i in cosines.argsort()[:5]), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("meshes", type=Path)
    parser.add_argument("--model", choices=MODELS, default="facebook/dinov2-base")
    parser.add_argument("--save", type=Path, help="write the vectors, ids and labels to this .npz")
    parser.add_argument("--fit", action="store_true", help="print the upright rule's weights instead")
    arguments = parser.parse_args()
    meshes = load(arguments.meshes)
    held = list(held_out(meshes))
    if arguments.fit:
        print(fit({name: mesh for name, mesh in meshes.items() if name not in held}))
    else:
        measure(meshes, held, arguments.model, arguments.save)


if __name__ == "__main__":
    main()
