"""Which role a question asks about, in the words that players use."""

import re
from collections.abc import Iterable

from ledger_projections.analyses.language import name_key, plain_words

_SYNONYMS = {
    "carry": "carry|carries|adc|ad carry|marksman|marksmen|bot|bottom|bot lane|bot laner|botlane|safe lane"
    "|safelane|gold lane|xa thu",
    "support": "support|sup|supp|utility|roamer|ho tro",
    "jungle": "jungle|jungler|jng|jg|jgl|di rung",
    "mid": "mid|middle|mid lane|mid laner|midlane|midlaner|duong giua",
    "top": "top|top lane|top laner|toplane|toplaner|duong tren",
    "offlane": "offlane|offlaner|off lane",
}
_ROLE_OF = {name_key(word): role for role, words in _SYNONYMS.items() for word in words.split("|")}
# "Top" is a role in "for top", but not in "the top picks"; "support" is none in "the data support".
_NOT_ROLES = re.compile(
    r"(?<!\bin )(?<!\bat )(?<!\bfor )(?<!\bwhich )\btop\b(?! lane| ?$)"
    r"|\btop (?:\d+|three|five|ten|picks?|tiers?)\b"
    r"|\b(?:on|the|are|is) top\b(?! lane)|\b(?:can|to|will|that) carry\b"
    r"|\bbottom\b(?! lane)|\b(?:mid|middle) (?:game|season|patch|tier|of)\b|\bcarry (?:over|on|out)\b"
    r"|\b(?:data|numbers|evidence|games|stats|results|records?|to) supports?\b"
)
# The role after these is the opponent's or a partner's.
_OF_OTHERS = re.compile(r"\b(?:against|versus|vs|into|with|beside|khi gap|di cung)\b(?: \w+){1,3}")


def role_key(role: str) -> str:
    """`ADC`, `bot` and `carry` are one role."""
    key = name_key("".join(plain_words(role)) or role)
    return _ROLE_OF.get(key) or _ROLE_OF.get(key.removesuffix("s"), key.removesuffix("s"))


def roles_in(query: str, known: Iterable[str]) -> list[str]:
    """The keys of the roles that it asks for: the usual ones, and any that the tables have."""
    words = _OF_OTHERS.sub(".", _NOT_ROLES.sub(".", " ".join(plain_words(query)))).split()
    # A role such as `1` or `A` would be found in any sentence.
    roles = {*_SYNONYMS, *(key for key in map(role_key, known) if len(key) > 2)}
    phrases = (" ".join(words[at : at + size]) for at in range(len(words)) for size in (1, 2))
    return list(dict.fromkeys(key for key in map(role_key, phrases) if key in roles))
