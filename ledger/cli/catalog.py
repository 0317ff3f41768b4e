"""Every command, by kind of user, with where it is defined. A module is imported when it is called."""

SECTIONS = {
    "Agents record and look up": {
        "submit": "decisions:submit",
        "append": "decisions:append",
        "calibrate": "decisions:calibrate",
        "postpone": "decisions:postpone",
        "due": "decisions:due",
        "decisions": "decisions:decisions",
        "brief": "agents:brief",
        "study": "studies:study",
        "analyze": "analyses:analyze",
        "analyses": "analyses:analyses",
        "knowledge": "analyses:knowledge",
        "schema": "agents:schema",
        "skill": "agents:skill",
        "mcp": "agents:mcp",
    },
    "Reviewers ask who, when and why": {
        "status": "checks:status",
        "log": "audit:log",
        "show": "audit:show",
        "diff": "audit:diff",
        "scoreboard": "decisions:scoreboard",
        "ratings": "matches:ratings",
        "funnel": "matches:funnel",
        "verify": "checks:verify",
        "report": "outputs:report",
        "export": "outputs:export",
    },
    "Operators set up, rule and take back": {
        "init": "setup:init",
        "clone": "setup:clone",
        "demo": "setup:demo",
        "import": "groups:import_",
        "memo": "memos:memo",
        "alias": "matches:alias",
        "adjudicate": "adjudicate:adjudicate",
        "undo": "undo:undo",
        "restore": "undo:restore",
        "flag": "decisions:flag",
        "sync": "setup:sync",
        "publish": "outputs:publish",
        "rebuild": "checks:rebuild",
        "hooks": "setup:hooks",
    },
}

EXAMPLES = {
    "Agents record and look up": "ledger submit decision.yaml --key run-17 --json",
    "Reviewers ask who, when and why": "ledger show 2026-05-04-lineup-01",
    "Operators set up, rule and take back": 'ledger undo HEAD --reason "wrong sheet" --apply',
}

IMPORTS = {
    "decisions": "decisions:import_decisions",
    "identities": "matches:import_identities",
    "matches": "matches:import_matches",
    "sheet": "matches:import_sheet",
}
