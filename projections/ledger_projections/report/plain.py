"""The pages of a subject that has none of its own: its views, as prose."""

from ledger_projections.report.pages import Page, Part


def part(subject: str, views: dict[str, str]) -> Part:
    section = subject.replace("_", " ").capitalize()
    pages = []
    for path, view in views.items():
        name = path.removesuffix(".md")
        title = name.rpartition("/")[2].replace("-", " ").replace("_", " ").capitalize()
        file = f"{name.replace('/', '-')}.html"
        pages.append(Page(file, section, title, "prose.html", {"view": view}, is_tab=len(views) > 1))
    return Part(pages)
