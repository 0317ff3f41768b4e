"""The built-in steps that any analysis can use, and the parts that the analyses' own steps share."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ledger_events.analyses import Claim, Evidence, Section
from ledger_projections.analyses.brief import Brief, EvidenceItem, Input
from ledger_projections.analyses.draft import Contribution
from ledger_projections.analyses.knowledge import search
from ledger_projections.analyses.report import EVIDENCE, RECOMMENDATIONS, VERDICT

INSUFFICIENT_DATA = "Insufficient Data"
_INPUT_TIER = 2
_MAX_CITATIONS, _MAX_QUOTE_CHARS = 5, 600


def requirements(
    brief: Brief, subject: str | None = None, timeframe: str | None = None, assumptions: Sequence[str] = ()
) -> Contribution:
    say = brief.say
    read = [*map(brief.input_name, brief.inputs), *(item.source for item in brief.from_ledger.sources)]
    scope = say.listed(read) or say("none", "không có")
    questions = [
        say(f"Can you supply {name}?", f"Bạn có thể cung cấp {name} không?")
        for name in map(brief.input_name, brief.missing)
    ]
    found: dict[str, Any] = {
        "object": subject or brief.query,
        "scope": scope,
        "timeframe": timeframe,
        "audience": brief.audience,
        "language": say.language,
        "assumptions": list(assumptions),
        "open_questions": questions,
    }
    when = timeframe or say("not stated", "không được nêu")
    notes = [
        say(f"Timeframe: {when}. Inputs: {scope}.", f"Thời gian: {when}. Dữ liệu đầu vào: {scope}."),
        assumptions and f"{say('Assumed', 'Giả định')}: {' '.join(assumptions)}",
        questions and f"{say('Open questions', 'Câu hỏi còn mở')}: {' '.join(questions)}",
    ]
    title = say("Scope and assumptions", "Phạm vi và giả định")
    section = Section(id="requirements", title=title, notes=tuple(str(note) for note in notes if note))
    return Contribution(sections=(section,), figures={"requirements": found})


def evidence(brief: Brief) -> Contribution:
    """Numbers the sources: the files handed over, what the ledger holds, and what the caller found."""
    items: Sequence[EvidenceItem] = brief.value("evidence") or ()
    unnumbered = [
        *_files(brief, {name for item in items for name in item.inputs}),
        *brief.from_ledger.sources,
    ]
    findings = []
    for item in items:
        patches = brief.say.listed(dict.fromkeys(filter(None, map(brief.patch, item.inputs))))
        stated = item.model_dump(exclude={"finding"})
        unnumbered.append(Evidence(id="S", origin="evidence", patch=patches or None, **stated))
        if item.finding:
            findings.append(Claim(text=item.finding, sources=(f"S{len(unnumbered)}",), quote=True))
    sources = tuple(item.model_copy(update={"id": f"S{n}"}) for n, item in enumerate(unnumbered, 1))
    note = brief.say(
        "Tier 1 is official or first-hand, 2 is counted data, 3 is expert opinion and 4 is hearsay. "
        "The ledger opens no link: the tiers and findings of outside sources are as the caller gave them.",
        "Hạng 1 là nguồn chính thức hoặc trực tiếp, 2 là số liệu thống kê, 3 là ý kiến chuyên gia, 4 là "
        "tin đồn. Sổ cái không mở liên kết nào: hạng và nội dung của nguồn bên ngoài là do người gọi cung "
        "cấp.",
    )
    title = brief.say("Evidence", "Bằng chứng")
    section = Section(id=EVIDENCE, title=title, claims=tuple(findings), notes=(note,))
    return Contribution(sections=(section,), sources=sources)


def _files(brief: Brief, described: set[str]) -> Iterator[Evidence]:
    """One file is one source, however many inputs were picked from it."""
    by_content: dict[str, list[Input]] = {}
    for name, given in brief.inputs.items():
        if given.digest.table:
            yield _ledger_table(brief, given)
        elif name != "evidence" and name not in described:
            by_content.setdefault(given.digest.sha256, []).append(given)
    for sha256, same in by_content.items():
        names = tuple(given.digest.name for given in same)
        listed = brief.say.listed(map(brief.input_name, names))
        yield Evidence(
            id="S",
            source=f"{same[0].digest.file or names[0]} (sha256 {sha256[:8]})",
            tier=_INPUT_TIER,
            patch=brief.say.listed(dict.fromkeys(given.patch for given in same if given.patch)) or None,
            relevance=brief.say(f"{listed}; origin not stated", f"{listed}; không nêu xuất xứ"),
            origin="input",
            inputs=names,
        )


def _ledger_table(brief: Brief, given: Input) -> Evidence:
    say, table, commit = brief.say, given.digest.table, (given.digest.commit or "")[:12]
    return Evidence(
        id="S",
        source=say(f"the ledger's table {table}", f"bảng {table} của sổ cái"),
        tier=_INPUT_TIER,
        relevance=say(
            f"rows at commit {commit}: {say.count(len(given.value))}",
            f"số dòng tại commit {commit}: {say.count(len(given.value))}",
        ),
        origin="ledger",
        inputs=(given.digest.name,),
    )


def knowledge(brief: Brief, topics: Mapping[str, str] | None = None) -> Contribution:
    """Cites the best entries for the query and for each topic. `topics` maps a name to its search words."""
    say = brief.say
    searches = {say("the question itself", "chính câu hỏi"): brief.query, **(topics or {})}
    found = {topic: search(brief.knowledge, words) for topic, words in searches.items()}
    gaps = [topic for topic, hits in found.items() if not hits]
    # Every topic's best entry comes before any topic's second best.
    ranked = [
        hits[rank].entry for rank in range(_MAX_CITATIONS) for hits in found.values() if rank < len(hits)
    ]
    cited = {f"K{n}": entry for n, entry in enumerate(list(dict.fromkeys(ranked))[:_MAX_CITATIONS], 1)}
    sources = tuple(
        Evidence(
            id=name,
            source=e.source,
            url=e.url,
            tier=e.tier,
            date=e.date,
            relevance=e.entry_id,
            origin="knowledge",
        )
        for name, e in cited.items()
    )
    claims = tuple(
        Claim(text=_shortened(f"{entry.title}: {entry.text}"), sources=(name,), quote=True)
        for name, entry in cited.items()
    )
    lacking = say(
        f"The knowledge base has nothing on {say.listed(gaps)}.",
        f"Kho kiến thức chưa có gì về {say.listed(gaps)}.",
    )
    if not brief.knowledge:
        lacking = say("The knowledge base is empty.", "Kho kiến thức còn trống.")
    title = say("From the knowledge base", "Từ kho kiến thức")
    section = Section(id="knowledge", title=title, claims=claims, notes=(lacking,) if gaps else ())
    citations = [
        {"id": name, "entry_id": entry.entry_id, "title": entry.title} for name, entry in cited.items()
    ]
    figures: dict[str, Any] = {"knowledge": {"citations": citations, "gaps": gaps}}
    return Contribution(sections=(section,), sources=sources, figures=figures)


def _shortened(text: str) -> str:
    return text if len(text) <= _MAX_QUOTE_CHARS else text[:_MAX_QUOTE_CHARS] + "…"


def advice(
    brief: Brief,
    verdict: str,
    *,
    chain: Sequence[Claim],
    recommendations: Sequence[Claim],
    risks: Sequence[tuple[Claim, str]],
    scenarios: Sequence[tuple[Claim, Mapping[str, Any]]],
    limitations: Sequence[str],
) -> Contribution:
    """`chain` is what the verdict rests on. A risk comes with its remedy, a scenario with its figures."""
    say = brief.say
    remedied = [risk.model_copy(update={"text": f"{risk.text} {remedy}"}) for risk, remedy in risks]
    parts = {
        VERDICT: (say("Verdict", "Kết luận"), chain),
        RECOMMENDATIONS: (say("What to do", "Việc nên làm"), recommendations),
        "risks": (say("Risks and remedies", "Rủi ro và cách khắc phục"), remedied),
        "scenarios": (say("Scenarios", "Các kịch bản"), [claim for claim, _ in scenarios]),
    }
    nothing = (say("The data shows none.", "Dữ liệu không cho thấy điều gì."),)
    if verdict == INSUFFICIENT_DATA:
        nothing = (say("There is too little data to say.", "Chưa đủ dữ liệu để nhận định."),)
    sections = tuple(
        Section(id=name, title=title, claims=tuple(claims), notes=() if claims else nothing)
        for name, (title, claims) in parts.items()
    )
    figures: dict[str, Any] = {
        "evidence_chain": [{"claim": claim.text, "sources": list(claim.sources)} for claim in chain],
        "recommendations": [claim.text for claim in recommendations],
        "risks": [{"risk": r.text, "remediation": remedy, "sources": list(r.sources)} for r, remedy in risks],
        "scenarios": [{**more, "description": claim.text} for claim, more in scenarios],
    }
    return Contribution(sections=sections, figures=figures, verdict=verdict, limitations=tuple(limitations))


def unavailable(brief: Brief, section_id: str, title: str, missing: str, option: str) -> Section:
    """The section of an input that was not given. `option` is how to give it."""
    name = brief.input_name(missing)
    reason = brief.say(f"give {name} with {option}.", f"hãy cung cấp {name} bằng {option}.")
    return Section(id=section_id, title=title, unavailable=reason)
