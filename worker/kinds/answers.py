from apps.answers import answering
from apps.jobs.running import Handler

HANDLERS = {"answers.answer": Handler(answering.answer_question, answering.give_up)}
