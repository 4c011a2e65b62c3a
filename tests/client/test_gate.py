"""What people act on: the exit code, and the lists that they delete by."""

import json
import shutil

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from truemap_client import ServiceError, TruemapError
from truemap_client.cli import main

THINGS = np.random.default_rng(0).standard_normal((40, 24))
THRESHOLD = ["--min-similarity", 0.98]
LISTS = ["--keep-list", "keep.txt", "--drop-list", "drop.txt"]


@pytest.fixture
def lists(tmp_path):
    return lambda: [(tmp_path / name).read_text().splitlines() for name in ("keep.txt", "drop.txt")]


def test_a_check_against_a_catalogue_always_judges_leaks(truemap, client, name, tmp_path):
    client.put_set(name, THINGS[:10], ids=list("abcdefghij"))
    np.save(tmp_path / "new.npy", THINGS[9:20])
    command = ["check", "new.npy", "--against", name]
    assert "needs a threshold" in truemap(*command, "--require", "failure_rate<=0.05", status=2).stderr
    for rule in ("failure_rate<=0.05", "duplicate_rate<=0.01", "spearman>=-1"):
        done = truemap(*command, *THRESHOLD, "--method", "pca", "--require", rule, status=1)
        assert "1 of 11 rows match the catalogue, and the rule allows none." in done.stdout
    truemap(*command, *THRESHOLD, "--require", "leak_rate<=0.1")
    np.save(tmp_path / "new.npy", THINGS[[20, 20, 21]])
    assert (
        "1 of 3 rows are duplicates"
        in truemap(*command, *THRESHOLD, "--require", "leak_rate<=0.1", status=1).stdout
    )


def test_a_rerun_under_another_prefix_drops_nothing_and_adds_nothing(truemap, client, name, tmp_path, lists):
    def night(file, prefix, status=0):
        flags = ["--against", name, "--create", "--id-prefix", prefix, "--add-survivors"]
        return truemap("check", file, *flags, *THRESHOLD, *LISTS, status=status)

    np.save(tmp_path / "first.npy", THINGS[:3])
    np.save(tmp_path / "second.npy", THINGS[[0, 3, 4]])
    assert "rerun" not in night("first.npy", "monday/").stdout
    again = night("first.npy", "tuesday/")
    assert "This is a rerun" in again.stdout and "Added 0 rows" in again.stderr
    assert lists() == [["0", "1", "2"], []]
    night("second.npy", "monday/", status=1)
    assert lists() == [["1", "2"], ["0"]]
    assert np.array_equal(client.rows(name).vectors, THINGS[:5])
    # Without --add-survivors, the question is whether the catalogue has these rows, and it does.
    truemap("check", "first.npy", "--against", name, *THRESHOLD, *LISTS, status=1)
    assert lists() == [["0", "1", "2"], []]


@pytest.mark.parametrize("ids", [None, list("abcd")], ids=["numbered", "named"])
def test_what_is_left_after_deleting_by_the_list_is_not_dropped_in_its_turn(client, name, ids):
    options = {"against": name, "create_against": True, "min_similarity": 0.98}
    client.add_survivors(name, client.check(THINGS[[0, 0, 1, 2]], ids=ids, id_prefix="monday/", **options))
    left = client.check(THINGS[:3], ids=ids and list("acd"), id_prefix="tuesday/", **options)
    assert (left.verdict, left.drop, len(left.undecided)) == ("fail", [], 3)


def test_a_row_with_the_catalogues_id_and_vector_is_named_and_waits_for_a_choice(
    truemap, client, name, tmp_path, lists
):
    client.put_set(name, THINGS[:2], ids=["shared", "train"])
    np.savez(tmp_path / "test.npz", vectors=THINGS[[0, 5]].astype(np.float16), ids=["shared", "test"])
    command = ["check", "test.npz", "--against", name, *THRESHOLD]
    assert "Undecided shared" in truemap(*command, status=1).stdout
    for allowing in ([], ["--require", "leak_rate<=1"]):
        refused = truemap(*command, *LISTS, *allowing, status=2)
        assert "shared" in refused.stderr and "--same-id keep" in refused.stderr
        assert "PASS" not in refused.stdout and not list(tmp_path.glob("*.txt"))
    truemap(*command, *LISTS, "--same-id", "drop", status=1)
    assert lists() == [["test"], ["shared"]]
    truemap(*command, *LISTS, "--same-id", "keep")
    assert lists() == [["test", "shared"], []]


def test_a_set_is_not_checked_against_itself(client, name):
    client.put_set(name, THINGS)
    with pytest.raises(ServiceError, match="leak of itself"):
        client.check(name, against=name, min_similarity=0.98, same_id="drop")


def test_a_mistyped_catalogue_is_not_created(truemap, client, name, tmp_path):
    client.put_set(f"{name}-train", THINGS)
    np.save(tmp_path / "v.npy", THINGS)
    done = truemap("check", "v.npy", "--against", f"{name}-trian", *THRESHOLD, "--add-survivors", status=2)
    assert f"Did you mean '{name}-train'" in done.stderr and "--create" in done.stderr
    assert f"{name}-trian" not in {each.name for each in client.sets()}


def test_vectors_of_two_named_models_never_meet(truemap, client, http, name, tmp_path):
    client.put_set(name, THINGS[:10], model="1.5")
    np.save(tmp_path / "v.npy", THINGS[10:])
    command = ["check", "v.npy", "--against", name, *THRESHOLD, "--model"]
    assert "The batch has the model 'e5', but the set" in truemap(*command, "e5", status=2).stderr
    truemap(*command, "1.5")
    with pytest.raises(ServiceError, match="only within one model"):
        client.append(name, THINGS[10:], model="e5")
    for file_format in ("json", "npz", "parquet"):
        exported = http.get(f"/v1/sets/{name}/vectors", params={"format": file_format}).content
        assert http.put(f"/v1/sets/{name}-{file_format}", files={"file": exported}).json()["model"] == "1.5"


def test_another_models_batch_is_inconclusive_and_a_new_topic_passes(
    truemap, client, name, banking, tmp_path
):
    is_about_cards = np.char.find(banking["label"], "card") >= 0
    client.put_set(name, banking["minilm"][is_about_cards])
    command = ["check", "batch.npy", "--against", name, "--min-similarity", 0.9999, "--add-survivors"]
    np.save(tmp_path / "batch.npy", banking["e5"][:300])
    done = truemap(*command, status=3)
    assert "comes from another model" in done.stdout and "Added nothing" in done.stderr
    assert client.describe(name).n == is_about_cards.sum()
    np.save(tmp_path / "batch.npy", banking["minilm"][~is_about_cards][:300])
    truemap(*command)


def test_the_lists_have_the_users_own_paths_and_lose_no_file(truemap, client, name, seats, tmp_path, lists):
    folder = tmp_path / "new"
    shutil.copytree(seats / "sofa/train", folder / "sofas")
    shutil.copy(folder / "sofas/sofa_0001.off", folder / "z.off")
    (folder / "a-link").symlink_to("sofas")
    (folder / "broken.obj").touch()
    before = {path.resolve() for path in folder.rglob("*.o*")}
    flags = ["--min-similarity", 1, "--against", name, "--create", "--add-survivors", *LISTS]
    truemap("check", "new", "--id-prefix", "monday/", *flags, status=1)
    keep, drop = lists()
    assert drop == ["new/z.off"] and "new/broken.obj" in keep
    assert {(tmp_path / path).resolve() for path in keep + drop} == before
    assert "rerun" in truemap("check", "new", "--id-prefix", "tuesday/", *flags, status=1).stdout
    assert lists()[1] == drop
    part = client.check(folder / "sofas", against=name, min_similarity=1)
    assert (part.drop, part.undecided) == ([], ["sofa_0001.off", "sofa_0002.off"])


def test_pass_is_printed_only_when_the_exit_code_is_0(truemap, client, name, tmp_path):
    client.put_set(name, THINGS[:1], ids=["taken"])
    np.savez(tmp_path / "v.npz", vectors=THINGS[1:2], ids=["taken"])
    done = truemap(
        "check", "v.npz", "--against", name, *THRESHOLD, "--add-survivors", "--junit", "j.xml", status=2
    )
    assert "PASS" not in done.stdout and not (tmp_path / "j.xml").exists()


def test_dropped_rows_with_another_label_than_their_match_are_counted_and_shown(client, name):
    client.put_set(name, THINGS[:1], ids=["known"], labels=["cat"])
    rows = {"ids": list("abcde"), "labels": ["dog", "owl", "fox", "owl", None]}
    check = client.check(THINGS[[0, 1, 1, 1, 1]], against=name, min_similarity=0.98, **rows)
    assert check.label_conflicts == 2
    assert "a is 'dog', but known is 'cat'" in str(check) and "c is 'fox', but b is 'owl'" in str(check)
    assert "its match has another label" in client.page(check.job).decode()


def test_a_name_that_is_both_a_folder_and_a_set_is_ambiguous(
    truemap, client, name, seats, tmp_path, monkeypatch
):
    client.put_set(name, THINGS)
    shutil.copytree(seats / "sofa", tmp_path / name)
    assert "is ambiguous" in truemap("check", name, *THRESHOLD, status=2).stderr
    assert "PASS: 40 rows" in truemap("check", f"set:{name}", *THRESHOLD).stdout
    assert "PASS: 2 rows" in truemap("check", f"./{name}", "--min-similarity", 1).stdout
    shutil.rmtree(tmp_path / name)
    (tmp_path / name).write_text("0.5,1.5")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TruemapError, match="a file here, and a stored set"):
        client.report(name)


# A batch is (thing, variant) pairs. Variants of a thing match, and equal pairs are exact copies.
BATCHES = st.lists(
    st.lists(st.tuples(st.integers(0, 9), st.integers(0, 1)), min_size=1, max_size=5), min_size=3, max_size=3
)
RULES = ["", "failure_rate<=0.5", "duplicate_rate<=1", "leak_rate<=1"]
STEPS = st.lists(
    st.tuples(
        st.integers(0, 2),
        st.sampled_from(["", "monday/", "tuesday/"]),
        st.sampled_from(RULES),
        st.booleans(),
        st.booleans(),
    ),
    min_size=4,
    max_size=8,
)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(BATCHES, STEPS, st.booleans())
def test_no_sequence_of_checks_loses_a_last_copy_or_passes_a_leak(
    service, client, name, tmp_path, capsys, batches, steps, named
):
    """The user has a file for each row, and deletes by the drop list. `added_by` models the catalogue."""
    files = [
        {f"{number}-{row}": item for row, item in enumerate(batch)} for number, batch in enumerate(batches)
    ]
    added_by = {}  # for each thing in the catalogue, the file that it came from and that batch's content
    for number, prefix, rule, adding, deleting in steps:
        batch = files[number]
        content = sorted(batch.items() if named else batch.values())
        if not batch:
            continue
        vectors = [THINGS[thing] + 0.01 * THINGS[10 + variant] for thing, variant in batch.values()]
        np.savez(tmp_path / "batch.npz", vectors=vectors, **({"ids": list(batch)} if named else {}))
        flags = ["--id-prefix", prefix, "--drop-list", tmp_path / "drop.txt", "--json", "--create"]
        flags += ["--add-survivors"] * adding + ["--require", rule] * bool(rule)
        command = [
            "check",
            tmp_path / "batch.npz",
            "--url",
            service.url,
            "--against",
            name,
            *THRESHOLD,
            *flags,
        ]
        status = main(list(map(str, command)))
        out, error = capsys.readouterr()

        known = {thing for thing, _ in batch.values()} & added_by.keys()
        own = {thing for thing in known if added_by[thing][1] == content}
        leaks = known - own if adding else known
        assert status != 0 or not leaks or rule == "leak_rate<=1"
        if status == 2:
            assert "--same-id" in error and known - own
            continue
        assert json.loads(out)["rerun"] == bool(own)
        dropped = (tmp_path / "drop.txt").read_text().split()
        dropped = dropped if named else [list(batch)[int(row)] for row in dropped]
        kept = {file: thing for file, (thing, _) in batch.items() if file not in dropped}
        assert sorted(kept.values()) == sorted({thing for thing, _ in batch.values()} - (known - own))
        if adding:
            added_by |= {thing: (file, content) for file, thing in kept.items() if thing not in known}
            stored = (client.rows(name).vectors @ THINGS[:10].T / np.square(THINGS[:10]).sum(axis=1)).round(1)
            assert sorted(np.abs(stored - 1).argmin(axis=1)) == sorted(added_by)
        if deleting:
            files[number] = {file: batch[file] for file in kept}
        assert {thing for each in files for thing, _ in each.values()} == {
            thing for each in batches for thing, _ in each
        }
    if added_by:
        client.delete_set(name)
