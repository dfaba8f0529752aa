"""The class: each student's lasting id, and the numbers and addresses by which they are known."""

import re
from dataclasses import asdict, dataclass, field

from tools.course import CourseError
from tools.course.people import class_lists, names
from tools.course.people.class_lists import Entry
from tools.course.store import tables
from tools.course.store.folder import Course

# One platform's login is another's e-mail address or student number.
_PERSONAL = ("number", "login", "email")
_ID_AMONG_WORDS = re.compile(r"(?=.*\d).{5,}")


@dataclass
class Person:
    name: str
    keys: list[str] = field(default_factory=list)

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(personal(self.keys)))

    def differs_from(self, keys: tuple[str, ...]) -> bool:
        """Say whether a key proves them another person. Moodle renumbers every assignment."""
        kinds = {key.partition(":")[0] for key in self.keys} - {"moodle"}
        return any(key.partition(":")[0] in kinds and key not in self.keys for key in keys)


@dataclass
class Roster:
    people: dict[str, Person] = field(default_factory=dict)

    def holding(self, key: str) -> set[str]:
        return {student for student, person in self.people.items() if key in person.keys}

    def with_ids(self, values: list[str]) -> set[str]:
        wanted = set(personal([class_lists.key("login", value) for value in values]))
        return {student for student, person in self.people.items() if wanted & set(person.ids)}

    def called(self, name: str) -> set[str]:
        return {student for student, p in self.people.items() if names.same(name, p.name)}

    def meant_by(self, label: str) -> set[str]:
        """Find whoever has this whole name, or an id that is the label or a word of it."""
        words = re.split(r"[\s_,()-]+", label)
        ids = [word for word in words if _ID_AMONG_WORDS.fullmatch(word)]
        by_id = self.with_ids([label, label.replace(" ", "_"), *ids])
        return by_id or self.called(" ".join(word for word in words if word not in ids))

    def sure_of(self, entry: Entry) -> set[str]:
        return self.with_ids(personal(entry.keys)) or self.holding(entry.account)

    def perhaps(self, entry: Entry) -> set[str]:
        namesakes = self.called(entry.name)
        return {s for s in namesakes if not self.people[s].differs_from(entry.keys)}

    def add(self, name: str, distinction: str = "", taken: frozenset[str] = frozenset()) -> str:
        spelt = [f"{name} {distinction}", *(f"{name} {n}" for n in range(2, len(self.people) + 99))]
        free = (s for s in map(names.student_id, spelt) if s not in {*self.people, *taken})
        self.people[student := next(free)] = Person(name)
        return student

    def give(self, student: str, keys: tuple[str, ...]) -> None:
        for other, person in self.people.items():
            if other != student:
                person.keys = [key for key in person.keys if key not in keys]
        self.people[student].keys = list(dict.fromkeys([*self.people[student].keys, *keys]))


def personal(keys: list[str] | tuple[str, ...]) -> list[str]:
    return [key.partition(":")[2] for key in keys if key.partition(":")[0] in _PERSONAL]


def load(course: Course) -> Roster:
    if not (path := course.root / "roster.json").exists():
        return Roster()
    stored = tables.read_json(path)
    try:
        people = {student: Person(**fields) for student, fields in stored["people"].items()}
        return Roster(people)
    except (KeyError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is damaged: {error}.") from None


def save(course: Course, roster: Roster) -> None:
    tables.write_json(course.root / "roster.json", asdict(roster))
