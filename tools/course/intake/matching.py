"""Decide whose a file is, or say why that cannot be known."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from tools.course.intake.arrivals import Arrival
from tools.course.intake.claims import Claim
from tools.course.people import names
from tools.course.people.roster import Roster

# These number the attempt or the assignment's participant, and not the person.
_RENUMBERED = ("moodle", "gradescope")


class Unknown(Exception):
    """The message says what is missing or in conflict."""


@dataclass(frozen=True)
class Matcher:
    """`here` holds this assignment's files, and `elsewhere` the other assignments'."""

    roster: Roster
    here: list[Arrival]
    elsewhere: list[Arrival]

    @cached_property
    def _by_name(self) -> dict[str, list[Arrival]]:
        found = defaultdict(list)
        for arrival in self.here:
            found[names.student_id(arrival.claim.name)].append(arrival)
        return found

    def match(self, claim: Claim) -> tuple[str, str]:
        """Return the student's id and name."""
        if claim.is_anonymous and not self.roster.holding(claim.key):
            name = f"{claim.name} {claim.account}"
            return names.student_id(name), name
        if not self.roster.people:
            return self._without_a_roster(claim)
        found = self._by_account(claim) or self._by_labels(claim)
        if len(found) > 1:
            raise Unknown(f"it may be from {' or '.join(sorted(found))}")
        student = found.pop()
        return student, self.roster.people[student].name

    def _by_account(self, claim: Claim) -> set[str]:
        found = self.roster.holding(claim.key)
        if claim.platform == "blackboard":
            return self.roster.with_ids([claim.account])
        if claim.platform == "moodle" and found and not claim.is_anonymous:
            name = self.roster.people[min(found)].name
            if not names.holds(claim.name, name):
                # A group's folder carries the group's number, which may be a participant's too.
                raise Unknown(f"the roster gives the number of {claim.name!r} to {name}")
        return found

    def _by_labels(self, claim: Claim) -> set[str]:
        """Every label that names somebody must agree. A folder's name must name somebody."""
        if claim.part and not self.roster.meant_by(claim.name):
            raise Unknown(f"{claim.name!r} is not on the roster")
        named = [s for s in map(self.roster.meant_by, [*claim.labels, claim.typed]) if s]
        if not named:
            raise Unknown(f"{claim.name!r} is not on the roster" if claim.name else _NO_NAME)
        if not (found := set.intersection(*named)):
            raise Unknown(f"it names {' and '.join(sorted(set.union(*named)))}")
        if claim.key and len(found) == 1:
            rivals = [a for a in self.here if _is_namesake(claim, a.claim)]
            by_id = claim.platform == "gradescope" and self.roster.with_ids([claim.account])
            if self.roster.people[min(found)].differs_from((claim.key,)) or (rivals and not by_id):
                raise Unknown(f"another account has the name {claim.name!r}")
        return found

    def _without_a_roster(self, claim: Claim) -> tuple[str, str]:
        if not claim.name:
            raise Unknown(_NO_NAME)
        student = names.student_id(claim.name)
        if not claim.key:
            others = self._by_name[student]
            if len({a.claim.key for a in others} - {""}) > 1:
                raise Unknown(f"two accounts have the name {claim.name!r}")
            typed = [a.claim.typed for a in others if a.claim.typed and a.matched]
            if claim.typed and typed and not names.same(claim.typed, typed[-1]):
                raise Unknown(f"it is signed {claim.typed!r}, and an earlier one {typed[-1]!r}")
            return next((a.matched for a in others if a.matched), student), claim.name
        known = self.here + ([] if claim.platform in _RENUMBERED else self.elsewhere)
        for other in known:
            is_renamed = claim.platform == "canvas" and other.claim.name != claim.name
            if other.matched and other.claim.key == claim.key and not is_renamed:
                return other.matched, claim.name
        has_namesake = any(_is_namesake(claim, other.claim) for other in known)
        name = f"{claim.name} {claim.account}" if has_namesake else claim.name
        return names.student_id(name), name


_NO_NAME = "nothing says whose it is"


def _is_namesake(claim: Claim, other: Claim) -> bool:
    is_another = other.platform == claim.platform and other.key != claim.key
    return is_another and names.same(claim.name, other.name)
