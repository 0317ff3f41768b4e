from ledger import Ledger
from tests.store.hint_support import commands_in, type_in
from tests.store_support import Site, project


def test_a_committed_file_that_blocks_a_view_is_named_with_the_way_out(tmp_path, capsys):
    work = project(tmp_path / "work")
    (work.path / "tracker").mkdir()
    for name in ("decisions-log.md", "roadmap.md"):
        (work.path / "tracker" / name).write_text("our own\n")
    work.git("add", ".")
    work.git("commit", "-m", "Keep notes")
    Ledger.init(work.path, branch="ledger", hooks=False).close()
    warning = capsys.readouterr().err.strip()
    assert "tracker/decisions-log.md is not written" in warning

    site = Site(work.path, branch="ledger")
    site.write("Ortiz")
    site.book.rebuild()
    site.book.status()
    assert site.warnings == [warning, warning]

    rename, rebuild = commands_in(warning)
    type_in(site.path, rename)
    site.git("commit", "-m", "Make way")
    type_in(site.path, rebuild)
    site.book.status()
    assert len(site.warnings) == 2
    assert "Ortiz" in site.view("decisions-log.md")
    assert site.view("decisions-log.old.md") == "our own\n"
    site.assert_sound()
