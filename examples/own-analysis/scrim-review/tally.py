"""A command step: reads the context on standard input, and prints one JSON reply."""

import json
import sys
from collections import Counter

context = json.load(sys.stdin)
games, wins = Counter(), Counter()
for row in context["inputs"]["scrims"]:
    if row["result"].lower() not in ("win", "loss"):
        print(json.dumps({"status": "error", "errors": [f"{row['result']!r} is neither win nor loss"]}))
        sys.exit()
    games[row["map"]] += 1
    wins[row["map"]] += row["result"].lower() == "win"

cited = [
    source["id"]
    for source in context["outputs"]["evidence"]["sources"]
    if "scrims" in source.get("inputs", [])
]
weak = [name for name in sorted(games) if 2 * wins[name] < games[name]]
maps = {
    "id": "maps",
    "title": "Record by map",
    "claims": [{"text": f"We lose more than we win on {name}.", "sources": cited} for name in weak]
    + ["Spend the next practice on the weakest map. [analyst judgment]"],
    "tables": [
        {
            "columns": ["Map", "Won", "Lost"],
            "rows": [[name, wins[name], games[name] - wins[name]] for name in sorted(games)],
            "sources": cited,
        }
    ],
}
output = {
    "verdict": "Not ready" if weak else "Ready",
    "sections": [maps],
    "limitations": ["Opponents experiment in practice, so these games flatter us."],
    "figures": {"weak_maps": weak},
    "fewest_games": min(games.values()),
}
print(json.dumps({"status": "success", "output": output, "metadata": {"rows": sum(games.values())}}))
