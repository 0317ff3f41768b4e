"""The pages about studies, analyses and memos. Each shows the view that `tracker/` has, with links."""

from collections.abc import Mapping

from ledger_events.analyses import AnalysisCompleted
from ledger_projections.report.links import link, page_of
from ledger_projections.report.pages import Page, Part, count_of
from ledger_projections.report.trail import Trail
from ledger_projections.studies.records import studies

_KNOWLEDGE = "analyses/knowledge.md"


def studies_part(trail: Trail, views: Mapping[str, str]) -> Part:
    if not views:
        return Part()
    summaries = {path.removeprefix("studies/").removesuffix(".md"): view for path, view in views.items()}
    standing = studies(trail.state)
    listed = {"studies": standing, "undone": sorted(summaries.keys() - {study.id for study in standing})}
    pages = [Page("studies.html", "Studies", "Studies", "studies.html", listed)]
    for study_id, view in summaries.items():
        pages.append(Page(page_of("study", study_id), "Studies", study_id, "prose.html", {"view": view}))
    debts = sum(len(study.open_debts) for study in standing)
    shipped = sum(bool(s.misses and s.decision and s.decision.decision == "promote") for s in standing)
    return Part(
        pages=pages,
        figures=[count_of(len(standing), "study", "studies", link("studies"))],
        concerns=[
            count_of(shipped, "study promoted over a miss", "studies promoted over a miss", link("studies")),
            count_of(debts, "open debt", "open debts", link("studies")),
        ],
    )


def analyses_part(trail: Trail, views: Mapping[str, str]) -> Part:
    if not views:
        return Part()
    # A run that two clones both recorded has one view: that of the earlier event.
    firsts = {run.data.analysis_id: run for run in reversed(trail.state.events(AnalysisCompleted))}
    runs = [run for name, run in firsts.items() if f"analyses/{name}.md" in views]
    listed = {"runs": runs, "has_knowledge": _KNOWLEDGE in views}
    pages = [Page("analyses.html", "Analyses", "Analyses", "analyses.html", listed)]
    for run in runs:
        name = run.data.analysis_id
        shown = {"view": views[f"analyses/{name}.md"], "event_id": run.id, "language": run.data.language}
        pages.append(Page(page_of("analysis", name), "Analyses", name, "prose.html", shown))
    if _KNOWLEDGE in views:
        pages.append(
            Page("knowledge.html", "Analyses", "Knowledge", "prose.html", {"view": views[_KNOWLEDGE]})
        )
    failed = sum(any(gate.status == "failed" for gate in run.data.gates) for run in runs)
    return Part(
        pages=pages,
        figures=[count_of(len(runs), "analysis", "analyses", link("analyses"))],
        concerns=[count_of(failed, "analysis failed a gate", "analyses failed a gate", link("analyses"))],
    )


def memos_part(views: Mapping[str, str]) -> Part:
    return Part(
        [Page("memos.html", "Memos", "Memos", "prose.html", {"view": view}) for view in views.values()]
    )
