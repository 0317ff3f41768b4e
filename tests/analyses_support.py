"""Generated inputs with which every gate passes, and analyses of a user's own."""

import json
import sys

WINS = {"Anvil": 580, "Briar": 560, "Cinder": 515, "Drift": 500, "Ember": 490, "Frost": 430}
SOURCES = [{"id": f"W{n}", "source": f"site {n}", "tier": n, "date": "2026-05-01"} for n in (1, 2, 3)]


def heroes(patch="2.10", games=1000, **wins):
    return [
        {"patch": patch, "name": name, "games": games, "wins": won, "bans": 100, "total_games": 5000}
        for name, won in {**WINS, **wins}.items()
    ]


def meta_inputs(**changes):
    inputs = {
        "heroes": heroes(),
        "before": heroes("2.9", Frost=435),
        "matchups": [
            {"patch": "2.10", "hero": name, "opponent": "Frost", "games": 100, "wins": 38}
            for name in list(WINS)[:5]
        ],
        "builds": [
            {"patch": "2.10", "name": "Glass", "attack_damage": 200, "attack_speed": 1.5, "health": 1800}
        ],
        "evidence": [
            {"source": "Patch notes", "tier": 1, "date": "2026-05-01", "finding": "Anvil hits harder."}
        ],
    }
    return {**inputs, **changes}


def tournament(**changes):
    parts = {
        "format": {"type": "round robin", "best_of": 3, "side_choice": "alternating"},
        "seeding": {"method": "rating", "published": True},
        "rules": dict.fromkeys(["published", "frozen", "tiebreakers", "penalties"], True),
        "officiating": dict.fromkeys(["independent", "recorded", "anti_cheat", "betting_ban"], True),
        "disputes": {
            "appeals": True,
            "independent_panel": True,
            "rulings_published": True,
            "deadline_hours": 24,
        },
        "prizes": {"published": True, "winner_share": "40%", "every_match_counts": True},
        "access": {"open_entry": True, "affordable": True, "accommodations": True, "remote_play": True},
    }
    return {name: part for name, part in {**parts, **changes}.items() if part is not None}


def unpassed(reply):
    """The gates that failed at any point, and how each ended."""
    return {gate["id"]: gate["status"] for gate in reply.gates if gate["status"] != "passed"}


def step_of(reply, name):
    return next(step for step in reply.steps if step["name"] == name)


def output(**changes):
    """What a step can answer to pass every gate."""
    section = {"id": "findings", "title": "Findings", "claims": ["The team is ready for the final. [W1]"]}
    return {
        "verdict": "Yes",
        "sections": [section],
        "sources": SOURCES,
        "limitations": ["Few games."],
        **changes,
    }


def python(code):
    """A command whose code has the context as `context`, and answers through `reply`."""
    start = (
        "import json, os, sys, time; context = json.load(sys.stdin)\n"
        "def reply(output=None, status='success', **more):\n"
        "    print(json.dumps(dict(status=status, output=output, **more)))\n"
    )
    return [sys.executable, "-S", "-c", start + code]


def answer(**changes):
    return ["echo", json.dumps({"status": "success", "output": output(**changes)})]


def write_page(folder, file, **fields):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{file}.md").write_text(f"---\n{json.dumps(fields)}\n---\n\nDo the {file} part.\n")


def install(book, steps, *, trust=True, **overview):
    """The analysis `own`. A step is its command, or its front matter."""
    folder = book.path / "analyses" / "own"
    write_page(folder, "analysis", name="own", description="Ours.", verdicts=["Yes", "No"], **overview)
    for name, step in steps.items():
        fields = step if isinstance(step, dict) else {"command": step}
        write_page(folder, name, **{"name": name, "description": "A step.", **fields})
    if trust:
        book.analyses.trust("own")
    return folder


def run_own(book, steps, **overview):
    install(book, steps, **overview)
    return book.analyses.run("Are we ready?", analysis="own")


def hooks(book, trust=True, **moments):
    folder = book.path / "analyses/hooks"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "hooks.yaml").write_text(json.dumps({name: [{"command": c}] for name, c in moments.items()}))
    if trust:
        book.analyses.trust("hooks")


def log_to(file):
    return ["sh", "-c", 'cat >> "$0"', str(file)]


def logged(file):
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []
