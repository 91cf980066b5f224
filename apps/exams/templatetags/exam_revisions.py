from django import template

from apps.exams.pages.display import revision_panel

register = template.Library()
register.simple_tag(revision_panel)
