from django.urls import path

from apps.answers import api as routes
from apps.answers import views

pages = [
    path("", views.ask, name="ask"),
    path("questions", views.history, name="history"),
    path("questions/sensitive", views.sensitive, name="sensitive-questions"),
    path("questions/<uuid:answer_id>", views.answer, name="answer"),
]
api = [
    path("answers", routes.Answers.as_view(), name="api-answers"),
    path("answers/<uuid:answer_id>", routes.OneAnswer.as_view(), name="api-answer"),
]
