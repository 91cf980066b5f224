"""Forms of the library pages."""

from django import forms
from django.utils.translation import gettext_lazy as _

from apps.tenants.models import Membership
from apps.tenants.roles import Audience


class CollectionForm(forms.Form):
    name = forms.CharField(label=_("자료함 이름"), max_length=100)
    audience = forms.ChoiceField(
        label=_("읽을 수 있는 사람"),
        choices=Audience.choices,
        initial=Audience.STAFF,
        widget=forms.RadioSelect,
    )
    readers = forms.ModelMultipleChoiceField(
        Membership.objects.select_related("user").order_by("user__name", "user__email"),
        label=_("지정할 사람"),
        help_text=_("‘지정한 사람만’을 골랐을 때에만 쓰입니다. 본인도 골라야 읽을 수 있습니다."),
        widget=forms.CheckboxSelectMultiple(attrs={"class": "scrolling"}),
        required=False,
    )
    allows_writing_model = forms.BooleanField(
        label=_("글쓰기 모델에 보내도 됩니다"),
        help_text=_("끄면 이 자료함의 내용은 외부 모델로 나가지 않고, 답변은 원문만 인용합니다."),
        initial=True,
        required=False,
    )


class PlacementForm(forms.Form):
    collection = forms.UUIDField(required=False)
