"""What an import may have lost or misread. Each is a sentence that says what to do about it."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from ledger.errors import Problem, invalid
from ledger_projections.lists import abridged
from ledger_projections.markdown import counted
from ledger_projections.matches.funnel import Fate
from ledger_projections.matches.league import League
from ledger_projections.matches.names import normalised, spelling
from ledger_projections.matches.sheets import typed_players

_MAX_NAMED = 5
_LEAST_UNREAD = 2  # One stray winner shows no misread column, and the funnel names its row.
_NO_LOSS = ("rated", "overlap", "forfeit", "ruled_out", "duplicate_row", "not_played")


def telling_apart(name: str, league: str | None) -> str:
    options = [
        "--exact",
        *(["--league", league] if league else []),
        *(["--"] if name.startswith("-") else []),
    ]
    return f"if they are two players, run `{shlex.join(['ledger', 'alias', *options, name, name])}`"


def refuse_unread_winners(fates: Sequence[Fate], file: str | None) -> None:
    """A blank is a game still to come, so only the cells that say something count."""
    unread = [fate for fate in fates if fate.bucket == "winner_not_commander" and fate.cells.winner]
    if len(unread) < _LEAST_UNREAD or 2 * len(unread) <= sum(bool(fate.cells.winner) for fate in fates):
        return
    values = Counter(str(fate.cells.winner) for fate in unread)
    first = unread[0]
    examples = ", ".join(repr(value[:40]) for value, _ in values.most_common(3))
    if all(value.replace(".", "").isdigit() for value in values) and len(values) > 3:
        hint = "the column holds numbers; if they are one side's points, map score_a and score_b"
    elif len(values) <= 4 and first.cells.commanders is None:
        code = next(iter(values))[:40]
        hint = f"if these are codes, say what each means in the column map, as in codes: {{{code!r}: side_a}}"
    else:
        hint = (
            "if these are other names of the players, import identities first; else check the winner's column"
        )
    reason = (
        f"in {len(unread)} of {counted(len(fates), 'row')} the winner is neither side, as with {examples}"
    )
    raise invalid(Problem(reason, "winner", None, hint, file, first.row))


def of_sheet(known: League, fates: Sequence[Fate], today: date) -> Iterator[str]:
    """`fates` are those of the rows that were just imported."""
    lost = [fate for fate in fates if fate.bucket not in _NO_LOSS]
    # The club's rules turn most rows away by design, and its funnel says so.
    if lost and (len(lost) == len(fates) or not known.index.rows[lost[0].game_id].is_club):
        bucket = Counter(fate.bucket for fate in lost).most_common(1)[0][0]
        first = next(fate for fate in lost if fate.bucket == bucket)
        share = f"{len(lost)} of {counted(len(fates), 'row')}"
        yield f"{share} cannot be rated, such as row {first.row}: {first.reason}"
    if byes := [fate for fate in fates if fate.bucket == "not_played"]:
        yield f"{counted(len(byes), 'row')} had no game, such as row {byes[0].row}: {byes[0].reason}"
    if ahead := [fate for fate in fates if fate.bucket == "rated" and (fate.cells.day or today) > today]:
        example = f"row {ahead[0].row}: {ahead[0].cells.date}"
        yield f"{counted(len(ahead), 'result')} dated after today, such as {example}"
    yield from _joined_names(known, fates)
    yield from _counted_twice(known, fates)


def _joined_names(known: League, fates: Sequence[Fate]) -> Iterator[str]:
    players = known.names.players
    fresh = {name for fate in fates for name in typed_players(fate.cells)}
    every = [name for fate in known.funnel.fates for name in typed_players(fate.cells)]
    every += [name for game in known.typed for team in game.typed for name in team]
    alike: dict[tuple[str, str], dict[str, str]] = {}
    for name in dict.fromkeys(every):
        key = players.key(name)
        for each in (name, players.name(key)):
            alike.setdefault((key, normalised(each)), {}).setdefault(spelling(each), each)
    joined = [list(names.values()) for names in alike.values() if len(names) > 1]
    doubtful = [
        names for names in joined if fresh.intersection(names) and not all(map(players.is_declared, names))
    ]
    lines = [
        f"{' and '.join(map(repr, names))} differ only in punctuation, and count as one player; "
        + telling_apart(max((name for name in names if not players.is_declared(name)), key=len), known.name)
        for names in doubtful
    ]
    yield from abridged(lines, _MAX_NAMED, " names differ only in punctuation")


def _counted_twice(known: League, fates: Sequence[Fate]) -> Iterator[str]:
    """Nothing tells these from rematches, so they count, and a person is told."""
    if not fates or (len(known.sheets) < 2 and not known.typed):
        return
    fresh, source = {fate.game_id for fate in fates}, fates[0].source
    elsewhere = {(game.day, frozenset(map(frozenset, game.teams))): game.match_id for game in known.typed}
    rated = [
        (entry, (entry.day, frozenset(map(frozenset, entry.teams))))
        for entry in known.funnel.rated
        if entry.row.day
    ]
    elsewhere |= {meeting: entry.place for entry, meeting in rated if entry.source != source}
    if twice := [
        (entry, elsewhere[meeting]) for entry, meeting in rated if entry.id in fresh and meeting in elsewhere
    ]:
        yield (
            f"{counted(len(twice), 'row')} with the day and sides of a game from elsewhere, such as row "
            f"{twice[0][0].row.row} and {twice[0][1]}; both count, unless one is ruled cancelled"
        )
