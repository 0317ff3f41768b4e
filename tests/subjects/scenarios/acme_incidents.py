from tests.subjects.scenarios import write


def incident(ticket):
    return write("run", "acme_incidents", "report", {"ticket": ticket, "service": "search", "minutes": 5})


WRITES = [incident("INC-1"), incident("INC-2"), incident("INC-3")]
