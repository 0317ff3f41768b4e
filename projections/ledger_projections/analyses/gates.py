"""The six gates that every analysis must pass, with the fixes that code can make."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from ledger_events.analyses import Claim, Coverage, Evidence, Exhibit, Section
from ledger_projections.analyses.draft import Draft
from ledger_projections.analyses.language import language_of
from ledger_projections.analyses.report import LIMITS, RECOMMENDATIONS, VERDICT, counted_sources

MIN_SOURCES = 3
CitingT = TypeVar("CitingT", Claim, Exhibit)


@dataclass(frozen=True)
class Failure:
    """What a gate found, and the steps that might mend it if they ran again."""

    problem: str
    steps: tuple[str, ...] = ()


@dataclass(frozen=True)
class Gate:
    """`description` is in English and in Vietnamese."""

    id: str
    description: tuple[str, str]
    check: Callable[[Draft], Failure | None]
    fix: Callable[[Draft], Draft] | None = None


def is_sound(item: Evidence) -> bool:
    return item.tier in (1, 2)


def _is_authoritative(item: Evidence) -> bool:
    """A file whose origin nobody stated cannot vouch for itself."""
    return is_sound(item) and item.origin != "input"


def coverage(sources: Sequence[Evidence]) -> Coverage:
    counted = counted_sources(sources)
    authoritative = sum(map(_is_authoritative, counted))
    if len(counted) < MIN_SOURCES or not authoritative:
        return "Weak"
    return "Strong" if authoritative > 1 else "Moderate"


def _by_authors(draft: Draft, problem: str, ids: Iterable[str]) -> Failure:
    return Failure(problem, tuple(draft.authors[name] for name in ids if name in draft.authors))


def _enough_sources(draft: Draft) -> Failure | None:
    if coverage(draft.sources) != "Weak":
        return None
    counted = counted_sources(draft.sources)
    count, authoritative = len(counted), sum(map(_is_authoritative, counted))
    problem = draft.say(
        f"the report has {count} of the {MIN_SOURCES} sources it needs, {authoritative or 'none'} of them "
        "authoritative"
        if count < MIN_SOURCES
        else f"none of the {count} sources is authoritative",
        f"báo cáo có {count} nguồn (cần {MIN_SOURCES}), trong đó {authoritative} nguồn có thẩm quyền",
    )
    hint = draft.say(
        "name sources of tier 1 or 2 with --evidence", "hãy nêu nguồn hạng 1 hoặc 2 bằng --evidence"
    )
    return _by_authors(draft, f"{problem}; {hint}", (item.id for item in counted))


def _substitute_knowledge(draft: Draft) -> Draft:
    cited = [item.id for item in draft.sources if item.origin == "knowledge"]
    if not cited:
        return draft
    change = {"origin": "substitute"}
    sources = tuple(item.model_copy(update=change) if item.id in cited else item for item in draft.sources)
    names = draft.say.listed(cited)
    note = draft.say(
        f"Sources were short, so the knowledge base stands in for them ({names}); it may be out of date.",
        f"Do thiếu nguồn, kho kiến thức được dùng thay thế ({names}); nội dung có thể đã cũ.",
    )
    return replace(draft, sources=sources, limitations=(*draft.limitations, note))


def _limits_come_first(draft: Draft) -> Failure | None:
    first = next(s.id for s in draft.sections if s.id in (LIMITS, VERDICT, RECOMMENDATIONS))
    if first != LIMITS:
        return Failure(
            draft.say("the advice stood before the limits", "khuyến nghị đứng trước phần giới hạn")
        )
    if not draft.limitations and (draft.verdict or draft.section(RECOMMENDATIONS)):
        problem = draft.say("no step disclosed any limit", "không bước nào nêu giới hạn")
        return _by_authors(draft, problem, (section.id for section in draft.sections))
    return None


def _move_limits_up(draft: Draft) -> Draft:
    return replace(draft, sections=tuple(sorted(draft.sections, key=lambda section: section.id != LIMITS)))


def _untiered(draft: Draft) -> list[str]:
    return [item.id for item in draft.sources if item.tier is None]


def _sources_have_tiers(draft: Draft) -> Failure | None:
    names = draft.say.listed(_untiered(draft))
    return (
        Failure(draft.say(f"no tier was given for {names}", f"chưa xếp hạng cho {names}")) if names else None
    )


def _assume_lowest_tier(draft: Draft) -> Draft:
    names = draft.say.listed(_untiered(draft))
    note = draft.say(
        f"Sources that came without a tier count as tier 4: {names}.",
        f"Các nguồn chưa xếp hạng được tính là hạng 4: {names}.",
    )
    sources = tuple(item.model_copy(update={"tier": item.tier or 4}) for item in draft.sources)
    return replace(draft, sources=sources, limitations=(*draft.limitations, note))


def _prose(section: Section) -> str:
    return " ".join([section.title, *(c.text for c in section.claims if not c.quote), *section.notes])


def _in_the_language(draft: Draft) -> Failure | None:
    wrong = [s.id for s in draft.sections if language_of(_prose(s)) not in (None, draft.say.language)]
    names = draft.say.listed(wrong)
    problem = draft.say(f"not written in English: {names}", f"chưa viết bằng tiếng Việt: {names}")
    return _by_authors(draft, problem, wrong) if wrong else None


def absent_sections(draft: Draft) -> list[str]:
    """The declared sections that no step gave, or gave empty."""
    given = {s.id for s in draft.sections if s.claims or s.tables or s.notes or s.unavailable}
    own = {s.id for s in draft.sections if s.id not in draft.authors}
    return [name for name in draft.required if name not in given | own]


def _sections_are_present(draft: Draft) -> Failure | None:
    absent = absent_sections(draft)
    names = draft.say.listed(absent)
    problem = draft.say(f"these sections are missing: {names}", f"thiếu các phần: {names}")
    return Failure(problem, tuple(filter(None, map(draft.required.get, absent)))) if absent else None


def _backed(item: CitingT, known: set[str]) -> CitingT:
    sources = tuple(name for name in item.sources if name in known)
    return item.model_copy(update={"sources": sources, "judgment": item.judgment or not sources})


def _marked(section: Section, draft: Draft) -> Section:
    """The section without citations of unknown sources, and with what then has none marked as judgment."""
    known = {item.id for item in draft.sources}
    claims = tuple(_backed(claim, known) for claim in section.claims)
    tables = tuple(_backed(table, known) for table in section.tables)
    return section.model_copy(update={"claims": claims, "tables": tables})


def _claims_are_backed(draft: Draft) -> Failure | None:
    names = draft.say.listed(section.id for section in draft.sections if _marked(section, draft) != section)
    problem = draft.say(f"claims cited no known source in {names}", f"có nhận định không dẫn nguồn ở {names}")
    return Failure(problem) if names else None


def _mark_as_judgment(draft: Draft) -> Draft:
    return replace(draft, sections=tuple(_marked(section, draft) for section in draft.sections))


UNIVERSAL = (
    Gate(
        "U1",
        ("Three sources, one authoritative", "Ba nguồn, một nguồn có thẩm quyền"),
        _enough_sources,
        _substitute_knowledge,
    ),
    Gate(
        "U2",
        ("Limits disclosed before the recommendation", "Nêu giới hạn trước khuyến nghị"),
        _limits_come_first,
        _move_limits_up,
    ),
    Gate(
        "U3",
        ("A tier on every source", "Mọi nguồn đều được xếp hạng"),
        _sources_have_tiers,
        _assume_lowest_tier,
    ),
    Gate("U4", ("In the language asked for", "Đúng ngôn ngữ được yêu cầu"), _in_the_language),
    Gate("U5", ("Every section present", "Đủ mọi phần"), _sections_are_present),
    Gate(
        "U6",
        (
            "Every claim cites a source or is marked as judgment",
            "Mọi nhận định đều dẫn nguồn hoặc ghi là ý kiến",
        ),
        _claims_are_backed,
        _mark_as_judgment,
    ),
)
