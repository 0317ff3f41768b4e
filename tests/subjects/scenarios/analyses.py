from tests.analyses_support import meta_inputs
from tests.subjects.scenarios import write

WRITES = [
    write("analyses.add_knowledge", {"title": "Armour", "text": "It stacks.", "source": "Notes", "tier": 1}),
    write("analyses.run", "What is strong on this patch?", meta_inputs(), analysis="meta"),
]
