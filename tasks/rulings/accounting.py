"""What becomes of each record: its ruling is kept, or it is set aside with a reason."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sensemill.schemas.errors import InputError


class Outcome(NamedTuple):
    """What reading a record gave."""

    ruling_id: str | None = None
    content_key: str | None = None
    identity: str | None = None
    problem: str | None = None


class Entry(NamedTuple):
    """A row of the `records` table."""

    source: str
    name: str
    record_key: str
    since: int
    ruling_id: str | None
    content_key: str | None
    identity: str | None
    problem: str | None
    repeats: str | None

    @property
    def outcome(self) -> Outcome:
        return Outcome(self.ruling_id, self.content_key, self.identity, self.problem)


def source_label(source: str, taken: Collection[str]) -> str:
    """The prefix for ids that are unique only within their source: the file's name, made unique."""
    stem = re.split(r"[/\\]", source.partition("?")[0].rstrip("/"))[-1].lstrip(".").partition(".")[0]
    base = re.sub(r"\W+", "-", stem.lower()).strip("-") or "source"
    labels = (base, *(f"{base}-{number}" for number in range(2, len(taken) + 2)))
    return next(label for label in labels if label not in taken)


def source_entries(
    source: str,
    records: Iterable[tuple[str, str]],
    outcomes: Mapping[str, Outcome],
    earlier: Sequence[Entry],
    release: int,
) -> list[Entry]:
    """Account for one source's records, given as names and keys in the source's order."""
    since = {entry.content_key: entry.since for entry in earlier}
    first: dict[str, str] = {}
    entries = []
    for name, key in records:
        outcome = outcomes[key]
        repeats = first.get(outcome.ruling_id or "")
        if outcome.ruling_id:
            first.setdefault(outcome.ruling_id, name)
        entries.append(Entry(source, name, key, since.get(outcome.content_key, release), *outcome, repeats))
    return entries


def check_size(
    source: str, before: Sequence[Entry], after: Sequence[Entry], withdrawn: Collection[str], may_shrink: bool
) -> None:
    if not any(entry.ruling_id for entry in after):
        cause = f"holds no readable ruling ({after[0].problem})" if after else "holds no ruling"
        raise InputError(source, cause, "Name a file or folder of rulings; nothing was published.")
    had, has = (len({e.ruling_id for e in entries if _counts(e, withdrawn)}) for entries in (before, after))
    if has < 0.9 * had and not may_shrink:
        cause = f"shrank from {had:,} to {has:,} rulings, so nothing was published"
        raise InputError(source, cause, "If that is right, run again with --allow-shrink.")


def settle(
    entries: Sequence[Entry], withdrawn: Collection[str], at_hand: Collection[str]
) -> tuple[dict[str, Entry], list[dict[str, str]]]:
    """Choose the record for each ruling, and list the rejects.

    Of two sources with the same id, the one that got its version last wins. `at_hand` are the keys of
    the records that are stored or can be read now. `withdrawn` are ids and identities.
    """
    chosen: dict[str, Entry] = {}
    for entry in sorted(entries, key=lambda entry: (-entry.since, entry.source)):
        if _counts(entry, withdrawn) and not entry.repeats and entry.record_key in at_hand:
            chosen.setdefault(str(entry.ruling_id), entry)
    reasons = ((entry, _reason(entry, chosen, withdrawn)) for entry in entries)
    rejects = sorted((entry.name, reason) for entry, reason in reasons if reason)
    return chosen, [{"source": name, "reason": reason} for name, reason in rejects]


def shared_eclis(rulings: Iterable[tuple[str | None, ...]]) -> list[str]:
    """The ECLIs that stand on different rulings, given each ruling's ECLI with its court and docket."""
    counts = Counter(ecli for ecli, *_ in set(rulings) if ecli)
    return sorted(ecli for ecli, count in counts.items() if count > 1)


def is_withdrawn(outcome: Outcome | Entry, withdrawn: Collection[str]) -> bool:
    return any(mark in withdrawn for mark in (outcome.ruling_id, *(outcome.identity or "").split()))


def earlier_copy(keys: Collection[str], stored: Mapping[str, Sequence[Entry]]) -> str | None:
    """The stored source that a new one is a moved or later copy of: it has most of that one's records."""
    for name, entries in stored.items():
        shared = [entry.record_key in keys for entry in entries if entry.ruling_id]
        if 2 * sum(shared) >= len(shared) > 0:
            return name
    return None


def _counts(entry: Entry, withdrawn: Collection[str]) -> bool:
    return bool(entry.ruling_id) and not is_withdrawn(entry, withdrawn)


def _reason(entry: Entry, chosen: Mapping[str, Entry], withdrawn: Collection[str]) -> str | None:
    if entry.problem:
        return entry.problem
    if not _counts(entry, withdrawn):
        return "the ruling was withdrawn"
    if entry.repeats:
        return f"its id {entry.ruling_id} is already that of {entry.repeats}"
    winner = chosen.get(str(entry.ruling_id))
    if winner is None:
        return "another source's version of it has left; read this source again"
    if winner.content_key != entry.content_key:
        return f"replaced by a newer version of {entry.ruling_id} from {winner.source}"
    return None
