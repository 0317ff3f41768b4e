from tests.studies_support import AUDIT, REASONS, plan
from tests.subjects.scenarios import write

WRITES = [
    write("studies.register", plan()),
    write("studies.measure", "eye", values={"signal": 0.1}, n={"signal": 50}),
    write("studies.amend", "eye", **AUDIT),
    write("studies.measure", "eye", values={"signal": 0.25}, n={"signal": 50}),
    write("studies.decide", "eye", "promote", **REASONS),
    write("studies.carry_debt", "eye", "Measure another season"),
    write("studies.close_debt", "eye", 1, resolution="Done"),
]
