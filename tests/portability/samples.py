"""Characters that Unicode 14 leaves unassigned, and ways to compare what two programs write."""

from tests.support import run

LETTER = "\U0001e030"  # From Unicode 15, where it normalises to the Cyrillic а.
DIGIT = "\U00011f51"  # From Unicode 15.
CAPITAL, SMALL = "\ua7cb", "\u0264"  # Unicode 16 gave this old letter a capital.
TEXTS = [f"a_{LETTER}_b", f"&{LETTER};", f"{DIGIT}. first", f"{CAPITAL}_x", f"\U00040000_{LETTER}_ Peña_x"]


def outputs(program, book, folder, env=None):
    """Every byte of the views, the report and the text exports."""
    for command in (["rebuild"], ["report"], ["export", "--format=csv"], ["export", "--format=jsonl"]):
        run("git", "clone", "--quiet", book.path, clone := folder / f"clone{command[-1]}", cwd=book.path)
        run(program, *command, "--out", folder / "out" / command[-1], cwd=clone, env=env)
    files = (file for file in (folder / "out").rglob("*") if file.is_file())
    return {str(file.relative_to(folder)): file.read_bytes() for file in files}


def differing(these, those):
    return sorted(name for name in these | those if these.get(name) != those.get(name))
