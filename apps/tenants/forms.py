"""Forms of the settings pages."""

from django import forms
from django.contrib.postgres.forms import SimpleArrayField
from django.utils.translation import gettext_lazy as _

from apps.language.text import one_line
from apps.tenants.models import Department, Membership
from apps.tenants.roles import Audience, Role, Scope


class DepartmentForm(forms.ModelForm[Department]):
    topics = SimpleArrayField(
        forms.CharField(max_length=50, required=False),
        label=_("맡는 주제"),
        help_text=_("쉼표로 나눠 적습니다. 예: 휴학, 복학, 졸업"),
        required=False,
        max_length=200,
    )

    class Meta:
        model = Department
        fields = ["name", "phone", "email", "location", "topics", "is_default", "is_counselling"]

    def clean_topics(self) -> list[str]:
        return [topic for topic in map(one_line, self.cleaned_data["topics"]) if topic]


class CounsellorsForm(forms.Form):
    members = forms.ModelMultipleChoiceField(
        Membership.objects.exclude(role=Role.STUDENT).select_related("user").order_by("created_at"),
        label=_("위기 질문을 읽을 수 있는 교직원"),
        widget=forms.CheckboxSelectMultiple,
        required=False,
    )


class KeyForm(forms.Form):
    name = forms.CharField(label=_("이름"), max_length=100)
    audience = forms.ChoiceField(
        label=_("읽을 수 있는 자료"),
        choices=[choice for choice in Audience.choices if choice[0] != Audience.NAMED],
        initial=Audience.STUDENTS,
    )
    scopes = forms.MultipleChoiceField(
        label=_("할 수 있는 일"),
        choices=Scope.choices,
        initial=[Scope.ASK, Scope.SEARCH],
        widget=forms.CheckboxSelectMultiple,
    )
