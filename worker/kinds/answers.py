from datetime import timedelta

from apps.answers import answering, retention
from apps.jobs.running import Handler

HANDLERS = {
    "answers.answer": Handler(answering.answer_question, answering.give_up),
    "answers.retention": Handler(
        retention.delete_old_questions, every=timedelta(days=1), offset=timedelta(hours=4)
    ),
}
