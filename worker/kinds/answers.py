from datetime import timedelta

from apps.answers import answering, news, retention
from apps.jobs.running import Handler

HANDLERS = {
    "answers.mail": Handler(news.send_mail),
    "answers.answer": Handler(answering.answer_question, answering.give_up),
    "answers.retention": Handler(
        retention.delete_old_questions, every=timedelta(days=1), offset=timedelta(hours=4)
    ),
}
