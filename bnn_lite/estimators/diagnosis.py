"""Say in words what a fitted committee is like, and what is wrong with it."""

import re
from collections.abc import Sequence

import numpy as np

from bnn_lite._arrays import Array
from bnn_lite.estimators.committee import Committee, Member
from bnn_lite.inference.failures import Failure
from bnn_lite.report import Prose, table

# Wide networks creep on for hundreds of cycles with no effect on their predictions. What matters
# to those is how much is still to be gained, in nats per row.
_DISTANCE_PER_ROW = 0.2
_RECENT_GAIN_PER_ROW = 0.1
_RECENT_CYCLES = 10
_EARLY_CYCLES = 20
_ROWS_NAMED = 50
FEW_ROWS = (
    "Fewer than 10 rows cannot show how large the noise is. The intervals are at least as wide as "
    "those of a constant."
)


def problems(committee: Committee, remarks: Sequence[str]) -> list[str]:
    """Return a message for each failure that affects most of the committee's weight."""
    messages = []
    for failure in Failure:
        voters = [member for member in committee.members if member.weight > 0]
        affected = [m for m in voters if _failure(m, committee.cycle_limit) is failure]
        if sum(member.weight for member in affected) > 0.5:
            messages.append(_message(affected[0], failure, FEW_ROWS in remarks))
    if not messages and not committee.has_learnt:
        symptom = (
            "The fit predicts rows that it has not seen no better than a constant does, as far as "
            "these rows can tell. Its relevances mean little. It needs more rows, or fewer inputs."
        )
        messages.append(Failure.COLLAPSE.explain(symptom))
    return messages


def _failure(member: Member, cycle_limit: int) -> Failure | None:
    found = member.process.failure
    if found is Failure.BETA_RUNS_AWAY and _was_cut_short(member):
        found = Failure.NOT_AT_A_MODE
    elif found is Failure.NOT_AT_A_MODE and not _has_much_to_gain(member):
        return None
    return None if found is Failure.NOT_AT_A_MODE and len(member.history) <= cycle_limit else found


def _was_cut_short(member: Member) -> bool:
    """In its first cycles beta rises fast on any precise data, with gamma far below N."""
    is_young = len(member.history) <= _EARLY_CYCLES and not member.process.converged
    return is_young and member.gamma < member.gaussian.n_targets / 2


def _has_much_to_gain(member: Member) -> bool:
    recent, n_rows = member.history[-_RECENT_CYCLES - 1 :], len(member.gaussian.posterior.X)
    gain = recent[-1].log_evidence - recent[0].log_evidence
    distance = min(state.distance for state in recent)
    return max(gain / _RECENT_GAIN_PER_ROW, distance / _DISTANCE_PER_ROW) > max(n_rows, 20)


def _message(member: Member, failure: Failure, is_widened: bool) -> str:
    if failure is Failure.NOT_AT_A_MODE:
        return failure.explain(
            f"The fit did not converge in {len(member.history) - 1} cycles, so its predictions and "
            "error bars may be poor. Raise max_cycles."
        )
    if failure is Failure.COLLAPSE:
        return failure.explain(
            "The fit found no dependence on the inputs, and predicts nearly the same for every row."
        )
    harm = "noise_std_ is too small" if is_widened else "the error bars are too narrow"
    return failure.explain(
        f"The networks pass almost through their targets: gamma is {member.gamma:.1f} for "
        f"{member.gaussian.n_targets} target values. Unless the targets are free of noise, {harm}. "
        "Give noise_std if you know it, or use fewer hidden units or more rows."
    )


def distrust(rows: Sequence[int] | np.ndarray, column: str | None) -> str:
    """Say which rows were left out for a wild value in this column, or else in the target."""
    more = f" and {len(rows) - _ROWS_NAMED:,} more" if len(rows) > _ROWS_NAMED else ""
    named = f"row{'s' * (len(rows) > 1)} {', '.join(map(str, rows[:_ROWS_NAMED]))}{more}"
    cause = f"the value in {column} lies far from all the others, as a code for a missing one would"
    if column is None:
        cause = "the target lies wildly far from what the other rows predict"
    return (
        f"Distrusted and left out: {named} (counting from 0), where {cause}. Check the data. If "
        "they are right, pass robust=False."
    )


def describe(
    committee: Committee,
    names: Sequence[str],
    relevances: Array,
    notes: Sequence[str],
    remarks: Sequence[str],
) -> Prose:
    voters = [member for member in committee.members if member.weight > 0]
    n_rows = len(voters[0].gaussian.posterior.X)
    opening = f"Fitted to {n_rows:,} rows. {len(voters)} of {len(committee.members)} networks vote."
    header = ["weight", "hidden units", "alphas", "log evidence", "gamma", "cycles"]
    ranked = [(as_text(names[j]), f"{relevances[j]:.3f}") for j in np.argsort(-relevances)]
    parts = [
        " ".join([opening, *notes]),
        *remarks,
        table(header, map(_member_row, voters)).text,
        table(["input", "relevance"], ranked).text,
        *problems(committee, remarks),
    ]
    return Prose("\n\n".join(parts))


def _member_row(member: Member) -> list[object]:
    return [
        f"{member.weight:.2f}",
        " + ".join(map(str, member.network.widths)),
        np.size(member.history[-1].alpha),
        f"{member.log_evidence:.1f}",
        f"{member.gamma:.1f}",
        len(member.history) - 1,
    ]


def as_text(name: str) -> str:
    """Put a name in a code span if Markdown, HTML or maths could otherwise act on it."""
    if re.fullmatch(r"[^\W_]+([ _,/()-]{1,2}[^\W_]+)*\)?", name):
        return name
    fence = "`" * (1 + max(map(len, re.findall("`+", name)), default=0))
    return f"{fence} {' '.join(name.split())} {fence}"
