"""The tools that write: those of every agent, and those that need `--operator`."""

from typing import Any

from pydantic import Field

from ledger.api.namespace import WriteOptions
from ledger.commands.analyses import RunRequest
from ledger.commands.decisions.requests import AppendRequest, CalibrateRequest, PostponeRequest
from ledger.commands.memos import MemoRequest
from ledger.commands.studies.requests import (
    AmendmentRequest,
    MeasurementRequest,
    StudyDecisionRequest,
    StudyRequest,
)
from ledger.errors import Problem, invalid
from ledger.mcp.paging import MAX_LIST_ITEMS
from ledger.mcp.session import Session
from ledger.mcp.tool import Tool
from ledger_events.base import Model


def append(session: Session, request: AppendRequest, options: WriteOptions) -> Any:
    """Record a decision at the moment that you make it. The reply has its `decision_id`. Sending the same
    again is safe: the status is then `duplicate`, and nothing is written."""
    return session.book.decisions.append(request, **options)


def calibrate(session: Session, request: CalibrateRequest, options: WriteOptions) -> Any:
    """Record how a decision turned out, once. Add a `lesson` after a miss: the agent's next brief repeats
    it. The reply has the agent's new scoreboard row."""
    return session.book.decisions.calibrate(request, **options)


class _Submit(Model):
    payloads: list[dict[str, Any]] = Field(max_length=MAX_LIST_ITEMS)


def submit(session: Session, request: _Submit, options: WriteOptions) -> Any:
    """Record several decisions and calibrations as one all-or-nothing commit. Each payload has the fields
    of `append` with timestamp_iso8601, or those of `calibrate` with outcome_recorded_on."""
    for number, payload in enumerate(request.payloads, 1):
        session.check_payload(payload, number)
    return session.book.submit(request.payloads, **options)


def postpone(session: Session, request: PostponeRequest, options: WriteOptions) -> Any:
    """Move the day on which a decision is due, when its outcome cannot be known yet."""
    return session.book.decisions.postpone(**vars(request), **options)


class _Measurement(MeasurementRequest):
    file: str | None = Field(None, description="In place of data: a table in the server's --files folder.")


class _Study(Model):
    plan: StudyRequest | None = None
    measurement: _Measurement | None = None
    amendment: AmendmentRequest | None = None


def study(session: Session, request: _Study, options: WriteOptions) -> Any:
    """Take one step of a pre-registered study: give a `plan` to register it (its gates never change), a
    `measurement`, or an `amendment` of the method (these are counted). The reply has each gate's status and
    the mechanical recommendation; a person decides. `show` reads a study."""
    studies = session.book.studies
    match [step for step in vars(request).values() if step]:
        case [StudyRequest() as plan]:
            return studies.register(plan, **options)
        case [AmendmentRequest() as amendment]:
            return studies.amend(**vars(amendment), **options)
        case [_Measurement() as measurement]:
            fields = dict(vars(measurement))
            if (file := fields.pop("file")) is not None:
                if measurement.data is not None:
                    raise invalid(Problem("give either data or file", "measurement.file", file))
                fields["data"] = session.file(file, "measurement.file")
            return studies.measure(**fields, **options)
    raise invalid(Problem("give exactly one of plan, measurement and amendment"))


class _Analyze(RunRequest):
    # With a slash it would be a folder's path.
    analysis: str | None = Field(None, pattern="^[^/]+$", description="Default: the query picks one.")
    inputs: dict[str, list[Any] | dict[str, Any] | str] = Field(
        {}, description="By name: rows or a mapping, or the path of a file in the server's --files folder."
    )


def analyze(session: Session, request: _Analyze, options: WriteOptions) -> Any:
    """Run a gated analysis and record its report. `meta` (what is strong on a patch) takes the inputs
    heroes, before, matchups, builds and evidence; `fairness` (is a tournament fair) takes tournament and
    evidence. Evidence rows have source, url, tier (1-4), date and relevance. If the status is `unclear`,
    answer its `questions`. With verify_on and confidence, the verdict is also logged as a decision."""
    inputs = {
        name: session.file(value, f"inputs.{name}") if isinstance(value, str) else value
        for name, value in request.inputs.items()
    }
    return session.book.analyses.run(**{**vars(request), "inputs": inputs}, **options)


class _Undo(Model):
    targets: list[str] = Field(min_length=1, description="Commits, batches, event ids or display ids.")
    reason: str | None = Field(None, description="Why; needed with apply.")


def undo(session: Session, request: _Undo, options: WriteOptions) -> Any:
    """Take events back. The reply lists what goes, what rests on it, and how scores and ratings change.
    Undoing an undo's commit restores its events."""
    return session.book.undo(*request.targets, reason=request.reason, **options)


class _Batch(Model):
    source: str | None = Field(None, description="The sheet's name; needed when there are several.")
    again: bool = Field(False, description="Also bring back rulings that were undone.")


def adjudicate_batch(session: Session, request: _Batch, options: WriteOptions) -> Any:
    """Settle, in one commit, each unclear game whose row in an imported sheet passes the gates of the memo
    in force. The reply lists what is applied, what is skipped and why, and how the ratings move."""
    return session.book.matches.adjudicate_batch(**vars(request), **options)


def ratify_memo(session: Session, request: MemoRequest, options: WriteOptions) -> Any:
    """Put a memo in force. Only a memo changes a parameter, and it applies to the whole history. It needs a
    rationale, signed_off_by, and `supersedes` naming the memo in force, if there is one."""
    return session.book.memos.ratify(request.model_dump(), **options)


def decide_study(session: Session, request: StudyDecisionRequest, options: WriteOptions) -> Any:
    """Record a person's decision on a study, beside its recommendation. Promoting over a missed gate needs
    a rationale and the positioning under which it ships."""
    return session.book.studies.decide(**vars(request), **options)


TOOLS = (
    Tool(append, AppendRequest, "writes"),
    Tool(calibrate, CalibrateRequest, "writes"),
    Tool(submit, _Submit, "writes"),
    Tool(postpone, PostponeRequest, "writes"),
    Tool(study, _Study, "writes"),
    Tool(analyze, _Analyze, "writes"),
)
OPERATOR_TOOLS = (
    Tool(undo, _Undo, "applies"),
    Tool(adjudicate_batch, _Batch, "applies"),
    Tool(ratify_memo, MemoRequest, "writes"),
    Tool(decide_study, StudyDecisionRequest, "writes"),
)
