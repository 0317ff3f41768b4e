"""Checks the correction of a typo in a question's words."""

from ledger.commands.correcting import CorrectRequest, Reworded
from ledger.commands.questions import finding
from ledger.commands.transaction import Transaction
from ledger.errors import Problem, invalid
from ledger_events.questions import QuestionReworded


def reword(tx: Transaction, name: str, request: CorrectRequest) -> Reworded:
    course = finding.find_question(tx.state, tx.history, name)
    if request.field not in (None, "question"):
        raise invalid(Problem("must be left out, since a question has one text", "field", request.field))
    if others := {*finding.open_with_words(tx.state, request.text)} - {course.question_id}:
        raise invalid(Problem(f"is that of the open question {min(others)}", "text", request.text))
    payload = QuestionReworded(question_id=course.question_id, question=request.text, why=request.reason)
    return Reworded(payload, course.question)
