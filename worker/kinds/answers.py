from datetime import timedelta

from apps.answers import pipeline as answering
from apps.answers.care import alerts, disclosures
from apps.answers.delivery import news, outdating, retention
from apps.answers.verified import serving
from apps.jobs.running import Handler

HANDLERS = {
    "answers.mail": Handler(news.send_mail),
    "answers.answer": Handler(answering.answer_question, answering.give_up),
    "answers.judge": Handler(disclosures.judge_then_answer, answering.give_up),
    "answers.remind": Handler(alerts.remind, every=alerts.LOOK_EVERY),
    "answers.outdate_verified": Handler(outdating.after_rewriting),
    "answers.embed_variants": Handler(serving.embed_variants, every=timedelta(days=1)),
    "answers.retention": Handler(
        retention.delete_old_questions, every=timedelta(days=1), offset=timedelta(hours=4)
    ),
}
