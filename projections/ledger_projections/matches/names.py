"""From the names that people type to the keys of players, maps and factions."""

import string
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ledger_events import unicode14
from ledger_events.matches import AliasAdded, IdentitiesImported, Identity, NameKind, Recording
from ledger_projections.state import State

UNRESOLVED = "name:"


def normalised(name: str) -> str:
    """The name without case, spaces and punctuation; a name of punctuation alone keeps it."""
    return unicode14.apply(_normalised, name)


def _normalised(name: str) -> str:
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    return "".join(filter(_tells_apart, folded)) or "".join(folded.split())


def _tells_apart(char: str) -> bool:
    category = unicodedata.category(char)
    return category[0] not in "PZ" and category not in ("Cc", "Cf") and char not in string.punctuation


class Directory:
    """The names of one kind of thing.

    An alias outranks imported names, which outrank an id's own spelling. Imports add up, but a name
    moves when a later import gives it to one id and lists its former owner without it.
    """

    def __init__(
        self,
        imports: Iterable[Sequence[Identity]] = (),
        aliases: Sequence[AliasAdded] = (),
        recorded_ids: Iterable[str] = (),
        *,
        shows_ids: bool = False,
    ) -> None:
        self._owners: dict[str, list[str]] = {}
        self._shown: dict[str, str] = {}
        for identities in imports:
            self._learn(identities, shows_ids)
        self._imported_ids = set(self._shown)
        self._aliases = {normalised(alias.name): alias.id for alias in aliases}
        for alias in aliases:
            self._shown.setdefault(alias.id, alias.id if shows_ids else alias.name)
        for recorded in recorded_ids:
            self._shown.setdefault(recorded, recorded)
        self._ids_spelt: dict[str, list[str]] = {}
        for known in self._shown:
            self._ids_spelt.setdefault(normalised(known), []).append(known)
        self._keys: dict[str, str] = {}
        self._keys_of_ids: dict[str, str] = {}

    def _learn(self, identities: Sequence[Identity], shows_ids: bool) -> None:
        listed = {identity.id for identity in identities}
        claims: dict[str, list[str]] = {}
        for identity in identities:
            self._shown[identity.id] = identity.id if shows_ids or not identity.names else identity.names[0]
            for name in dict.fromkeys(map(normalised, identity.names)):
                claims.setdefault(name, []).append(identity.id)
        for name, owners in claims.items():
            self._owners[name] = [old for old in self._owners.get(name, ()) if old not in listed] + owners

    def key(self, name: str) -> str:
        """The id that a typed name means, or `name:<normalised>` if it is unknown or ambiguous."""
        if name not in self._keys:
            meanings = self.meanings(name)
            key = self._keys[name] = meanings[0] if len(meanings) == 1 else UNRESOLVED + normalised(name)
            self._shown.setdefault(key, name)
        return self._keys[name]

    def meanings(self, name: str) -> list[str]:
        """Every id that the name could mean."""
        plain = normalised(name)
        if plain in self._aliases:
            return [self.key_of_id(self._aliases[plain])]
        ids = self._owners.get(plain) or self._ids_spelt.get(plain, [])
        return sorted({self.key_of_id(known) for known in ids})

    def key_of_id(self, given: str) -> str:
        """The id itself, unless it has been made another's name."""
        if given not in self._keys_of_ids:
            trail = [given]
            while (following := self._merged_into(trail[-1])) not in trail:
                trail.append(following)
            # Merged clones can leave aliases in a ring; its least id then stands for all.
            self._keys_of_ids[given] = min(trail[trail.index(following) :])
        return self._keys_of_ids[given]

    def _merged_into(self, given: str) -> str:
        plain = normalised(given)
        owners = [] if given in self._imported_ids else self._owners.get(plain, [])
        return self._aliases.get(plain) or (owners[0] if len(owners) == 1 else given)

    def name(self, key: str) -> str:
        """The name to show. An unresolved one is spelt as it was first met."""
        return self._shown.get(key, key)

    def knows(self, key: str) -> bool:
        return key in self._shown and not key.startswith(UNRESOLVED)

    def find(self, text: str) -> str:
        """The key that a user means by an id, a key or a name. Unlike `key`, it remembers nothing."""
        if self.knows(text):
            return self.key_of_id(text)
        name = text.removeprefix(UNRESOLVED)
        meanings = self.meanings(name)
        return meanings[0] if len(meanings) == 1 else UNRESOLVED + normalised(name)

    def known_names(self) -> list[str]:
        """The imported names and the aliases, normalised."""
        return sorted({*self._owners, *self._aliases})


@dataclass(frozen=True)
class Names:
    players: Directory
    maps: Directory
    factions: Directory

    def of(self, kind: NameKind) -> Directory:
        return self.players if kind == "player" else self.maps


def names_in(state: State, recordings: Iterable[Recording]) -> Names:
    imports = [event.data for event in state.events(IdentitiesImported)]
    aliases = [event.data for event in state.events(AliasAdded)]
    teams = (team for recording in recordings for team in recording.teams)
    recorded_ids = (player for team in teams for player in (team.leader, *(team.members or ())) if player)
    of_players, of_maps = ([alias for alias in aliases if alias.kind == kind] for kind in ("player", "map"))
    return Names(
        players=Directory((each.players for each in imports), of_players, recorded_ids),
        maps=Directory((each.maps for each in imports), of_maps, shows_ids=True),
        factions=Directory(),
    )
