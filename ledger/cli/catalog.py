"""Every command, by kind of user, with where it is defined. A module is imported when it is called."""

from ledger_events.subject import AGENTS, OPERATORS, REVIEWERS
from ledger_events.subjects import BUILT_IN


def _of_subjects(section: str) -> dict[str, str]:
    return {name: place for each in BUILT_IN.values() for name, place in each.cli.get(section, {}).items()}


SECTIONS = {
    AGENTS: {
        **_of_subjects(AGENTS),
        "schema": "ledger.cli.agents:schema",
        "skill": "ledger.cli.agents:skill",
        "mcp": "ledger.cli.agents:mcp",
    },
    REVIEWERS: {
        "status": "ledger.cli.checks:status",
        "log": "ledger.cli.audit:log",
        "show": "ledger.cli.audit:show",
        "diff": "ledger.cli.audit:diff",
        **_of_subjects(REVIEWERS),
        "verify": "ledger.cli.checks:verify",
        "report": "ledger.cli.outputs:report",
        "export": "ledger.cli.outputs:export",
    },
    OPERATORS: {
        "init": "ledger.cli.setup:init",
        "clone": "ledger.cli.setup:clone",
        "demo": "ledger.cli.setup:demo",
        "import": "ledger.cli.groups:import_",
        **_of_subjects(OPERATORS),
        "undo": "ledger.cli.undo:undo",
        "restore": "ledger.cli.undo:restore",
        "sync": "ledger.cli.setup:sync",
        "publish": "ledger.cli.outputs:publish",
        "rebuild": "ledger.cli.checks:rebuild",
        "hooks": "ledger.cli.setup:hooks",
    },
}

EXAMPLES = {
    AGENTS: "ledger submit decision.yaml --key run-17 --json",
    REVIEWERS: "ledger show 2026-05-04-lineup-01",
    OPERATORS: 'ledger undo HEAD --reason "wrong sheet" --apply',
}

IMPORTS = {name: place for subject in BUILT_IN.values() for name, place in subject.imports.items()}
