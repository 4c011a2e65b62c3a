"""The verdict on finding groups in a plot, which the API calls `cluster_triage`."""

from collections.abc import Sequence

from truemap.contract.groups import Groups, Island, Members, name_of_rows
from truemap.contract.verdicts import Answer, UseVerdict

MAX_CUT_SHARE = 0.5
"""Of the rows. If more lie in islands that the plot has cut off, it is shattered."""
SAME_ACROSS_SEEDS = 0.8
N_NAMED = 3


def judge_groups(groups: Groups, by_closeness: UseVerdict, keeps_distances: bool) -> UseVerdict:
    """`by_closeness` says whether rows that are drawn together are close. It decides if there is no gap."""
    n_rows = sum(island.size for island in groups.islands)
    rows_in_cut = sum(island.size for island in _with_status(groups, "cut"))
    if groups.drawn == 1 and groups.islands[0].status == "apart":
        answer, advice, facts = _one_group(by_closeness, keeps_distances)
    else:
        answer, advice = _answer(groups, rows_in_cut / n_rows)
        facts = _facts(groups)
    if groups.across_seeds and groups.drawn > 1:
        facts.append(what_changes(groups))
    evidence = by_closeness.evidence | {
        "drawn_groups": groups.drawn,
        "real_groups": groups.real,
        "hidden_groups": groups.hidden,
        "misdrawn_rows": (rows_in_cut + sum(island.size for island in _with_status(groups, "mixed")))
        / n_rows,
    }
    return UseVerdict(answer=answer, evidence=evidence, reason=f"{advice}: {'. '.join(facts)}.")


def _one_group(by_closeness: UseVerdict, keeps_distances: bool) -> tuple[Answer, str, list[str]]:
    facts = ["it draws one island, and no gap was found in the data either"]
    if by_closeness.answer == "no":
        return (
            "no",
            "Do not look for groups here",
            [*facts, "Rows that are drawn together are often not close in the data"],
        )
    if by_closeness.answer == "yes" and keeps_distances:
        return "yes", "There are no separate groups to see", facts
    return (
        "caveat",
        "There are no separate groups to see",
        [*facts, "Do not take its denser patches for groups"],
    )


def _answer(groups: Groups, cut_share: float) -> tuple[Answer, str]:
    statuses = {island.status for island in groups.islands}
    if groups.real > 1 and groups.drawn == groups.real and statuses == {"apart"}:
        return "yes", "The groups that you see are real"
    if groups.real == 1 and (cut_share > MAX_CUT_SHARE or "mixed" not in statuses):
        return "no", "These islands are made by the plot"
    if cut_share > MAX_CUT_SHARE:
        return "no", "Most rows are in islands that the plot has cut off from their group"
    if groups.real > 1 and statuses & {"apart", "touching"}:
        return "caveat", "Some of these islands are real groups, and some are not"
    return "no", "Groups that are apart in the data are drawn on top of each other"


def _facts(groups: Groups) -> list[str]:
    mixed = _with_status(groups, "mixed")
    drawn = f"it draws {_count(groups.drawn, 'island')}"
    if groups.drawn == 1:
        facts = [f"{drawn}, in which several groups of the data overlap"]
    elif groups.real == 1 and not mixed:
        return [f"{drawn}, but the data is one group"]
    elif groups.real == groups.drawn and not mixed:
        return [f"{drawn}, and the data has a gap around each"]
    else:
        facts = [drawn]
        if groups.real < groups.drawn:
            facts = [
                f"{drawn}, which make {_count(groups.real, 'group')} once the gaps that the data lacks are "
                "closed"
            ]
        for status, words in (
            ("apart", "Real groups"),
            ("touching", "Distinct, but touching another island in the data"),
            ("cut", "Cut off with no gap in the data"),
            ("mixed", "Holding several groups"),
        ):
            if islands := _with_status(groups, status):
                facts.append(f"{words}: {_some(islands)}")
    if hidden := [members for island in mixed for members in island.hides]:
        hidden.sort(key=lambda members: -members.size)
        facts.append(f"Clearly apart in the data, but with no island of their own: {_some(hidden)}")
    return facts


def what_changes(groups: Groups) -> str:
    """From seed to seed."""
    agreement = groups.across_seeds
    assert agreement is not None
    if groups.drawn == 1 and agreement.islands >= SAME_ACROSS_SEEDS:
        return "Other seeds draw one island too, and only the points' places in it change"
    if agreement.islands >= SAME_ACROSS_SEEDS:
        return "Other seeds draw much the same islands, and mainly their places change"
    if groups.real > 1 and agreement.groups >= SAME_ACROSS_SEEDS:
        return "Other seeds draw the same real groups, but cut them into other islands"
    return "With other seeds the islands themselves change, and not only their places"


def _with_status(groups: Groups, status: str) -> list[Island]:
    return [island for island in groups.islands if island.status == status]


def _some(many: Sequence[Members]) -> str:
    named = ", ".join(map(_name, many[:N_NAMED]))
    return named if len(many) <= N_NAMED else f"{named} and {len(many) - N_NAMED} more"


def _name(members: Members) -> str:
    name = f"island {members.island}" if isinstance(members, Island) else f"group {members.group}"
    return name_of_rows(name, members.size, members.labels)


def _count(n: int, noun: str) -> str:
    return f"one {noun}" if n == 1 else f"{n} {noun}s"
