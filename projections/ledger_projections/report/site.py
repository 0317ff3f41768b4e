"""Every file of the report, by its path."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from ledger_events.codec import utc_text
from ledger_projections import recipes
from ledger_projections.catalog import subjects_of
from ledger_projections.history import History
from ledger_projections.markdown import counted
from ledger_projections.report import datafiles
from ledger_projections.report.audit import audit_part
from ledger_projections.report.decisions import decisions_part
from ledger_projections.report.inquiries import analyses_part, memos_part, studies_part
from ledger_projections.report.links import link, page_of
from ledger_projections.report.matches import matches_part
from ledger_projections.report.pages import Page, Part
from ledger_projections.report.prose import Prose
from ledger_projections.report.trail import Trail
from ledger_projections.state import State
from ledger_projections.timeline import reason_of
from ledger_projections.views import views_of

_PACKAGE = "ledger_projections.report"


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=PackageLoader(_PACKAGE),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals.update(link=link, page_of=page_of, counted=counted, reason_of=reason_of)
    templates.filters.update(
        shown=lambda value, spec=",": "–" if value is None else format(value, spec),
        when=lambda moment: utc_text(moment)[:16].replace("T", " ") + " UTC",
    )
    return templates


def _assets() -> dict[str, str]:
    loader = PackageLoader(_PACKAGE, "assets")
    return {f"assets/{name}": loader.get_source(_templates(), name)[0] for name in loader.list_templates()}


def _parts(trail: Trail) -> list[Part]:
    present = subjects_of(trail.history.types())

    def views(subject: str) -> dict[str, str]:
        return views_of(subject, trail.state, trail.history) if subject in present else {}

    return [
        decisions_part(trail),
        matches_part(trail, views("matches")),
        studies_part(trail, views("studies")),
        analyses_part(trail, views("analyses")),
        memos_part(views("memos")),
        audit_part(trail),
    ]


def _overview(parts: list[Part]) -> Page:
    shown: dict[str, Any] = {name: value for part in parts for name, value in part.overview.items()}
    shown["figures"] = [figure for part in parts for figure in part.figures]
    shown["concerns"] = [concern for part in parts for concern in part.concerns if concern.value != "0"]
    return Page("index.html", "Overview", "Overview", "index.html", shown)


def render_site(state: State, history: History, commit: str) -> dict[str, str]:
    trail = Trail(state, history, commit)
    parts = _parts(trail)
    pages = [_overview(parts), *(page for part in parts for page in part.pages)]
    menu: dict[str, str] = {}
    for page in pages:
        menu.setdefault(page.section, page.name)
    shared = {
        "menu": menu,
        "trail": trail,
        "source": history.commit(commit),
        "warning": None if history.complete else recipes.INCOMPLETE,
        "prose": Prose(trail),
    }
    files = _assets() | dict(datafiles.records_of(trail, {page.name for page in pages}))
    for part in parts:
        files |= part.files
    # The overview goes last, so that whoever opens it finds the pages that it links to.
    for page in reversed(pages):
        files[page.name] = _templates().get_template(page.template).render(shared, page=page, **page.context)
    return files
