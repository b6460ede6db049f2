"""Explain this point: its arithmetic at the step on screen, as the algorithm's `explain` gives it."""

from collections.abc import Iterator

from clustering.job import Job
from clustering.tabs.answers import Answer, Note, Question, Tab
from clustering.tabs.point.subject import Subject, TooEarlyError


def _answer(question: Question) -> Iterator[Answer]:
    explain, explain_run = question.job.algorithm.explain, question.job.algorithm.explain_run
    if not (explain and question.points):
        yield explain_run(question) if explain_run else Answer([Note([("explain.how", {})])])
        return
    subject = Subject(question, question.points[-1])
    try:
        yield explain(subject)
    except TooEarlyError:
        yield Answer([Note([subject.say("too_early")])])


def _memory(job: Job) -> int:
    return 2_000_000 + len(job.cloud) * (40 + 24 * job.width) + job.algorithm.explaining_memory(job)


POINT = Tab("point", _answer, ("explain",), _memory)
