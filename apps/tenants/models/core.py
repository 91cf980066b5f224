"""Organisations, their people, keys, departments and audit log."""

import contextlib
import uuid
from typing import Any, ClassVar

from allauth.account.models import EmailAddress
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.postgres.fields import ArrayField
from django.core.validators import MinValueValidator
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from apps.tenants.roles import EVERY_SCOPE, Audience, Role, Scope
from apps.tenants.scope import current_organization_id


class UserManager(BaseUserManager["User"]):
    def create_user(self, email: str, password: str | None = None, **fields: Any) -> "User":
        """For the operator's commands, whose word confirms the address."""
        user = self.model(email=email.strip().lower(), **fields)
        user.set_password(password)
        user.save()
        EmailAddress.objects.create(user=user, email=user.email, verified=True, primary=True)
        return user


class User(AbstractBaseUser):
    """A person, who may belong to several organisations."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    email = models.EmailField(_("이메일"), unique=True)
    name = models.CharField(_("이름"), max_length=100, blank=True)
    is_active = models.BooleanField(_("로그인 허용"), default=True)
    # The operator of the whole service, who signs in to Django's admin. No school's role gives this.
    is_operator = models.BooleanField(_("운영자"), default=False)
    created_at = models.DateTimeField(default=timezone.now)

    USERNAME_FIELD = EMAIL_FIELD = "email"
    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        verbose_name = verbose_name_plural = _("계정")

    def __str__(self) -> str:
        return self.name or self.email

    @property
    def is_staff(self) -> bool:
        return self.is_operator

    def has_perm(self, permission: str, subject: object = None) -> bool:
        return self.is_active and self.is_operator

    def has_module_perms(self, app_label: str) -> bool:
        return self.is_active and self.is_operator


class Plan(models.Model):
    """Limits that the operator sets. An empty limit is no limit."""

    name = models.CharField(_("이름"), max_length=100, unique=True)
    storage_megabytes = models.PositiveIntegerField(_("저장 공간(MB)"), null=True, blank=True)
    members = models.PositiveIntegerField(_("구성원"), null=True, blank=True)
    questions = models.PositiveIntegerField(_("한 달의 질문"), null=True, blank=True)
    tokens = models.PositiveBigIntegerField(_("한 달의 토큰"), null=True, blank=True)
    requests_per_minute = models.PositiveIntegerField(
        _("키 하나의 분당 요청"), null=True, blank=True, validators=[MinValueValidator(1)]
    )
    is_default = models.BooleanField(_("새로 가입한 기관에 적용합니다"), default=False)

    class Meta:
        verbose_name = verbose_name_plural = _("요금제")
        constraints = [
            models.UniqueConstraint(
                fields=["is_default"], condition=models.Q(is_default=True), name="one_default_plan"
            )
        ]

    def __str__(self) -> str:
        return self.name


class ReviewPolicy(models.TextChoices):
    AFTERWARDS = "afterwards", _("먼저 전달하고 나중에 검토합니다")
    HOLD_FLAGGED = "hold_flagged", _("의심스러운 것만 검토한 뒤에 전달합니다")
    HOLD_ALL = "hold_all", _("모두 검토한 뒤에 전달합니다")


class Organization(models.Model):
    class Kind(models.TextChoices):
        SCHOOL = "school", _("학교")
        UNIVERSITY = "university", _("대학")
        ACADEMY = "academy", _("학원")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    slug = models.SlugField(unique=True)
    name = models.CharField(_("기관 이름"), max_length=200)
    kind = models.CharField(_("기관 종류"), max_length=20, choices=Kind, default=Kind.SCHOOL)
    plan = models.ForeignKey(
        Plan,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="organizations",
        verbose_name=_("요금제"),
    )
    # Sending students' text to a provider is the school's own choice, on top of the operator's.
    uses_writing_model = models.BooleanField(_("글쓰기 모델을 씁니다"), default=False)
    review_policy = models.CharField(
        _("검토 방식"), max_length=20, choices=ReviewPolicy, default=ReviewPolicy.AFTERWARDS
    )
    shows_first_steps = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = verbose_name_plural = _("기관")

    def __str__(self) -> str:
        return self.name

    def holds(self, flagged: bool) -> bool:
        """Whether a result must wait for a reviewer."""
        policy = self.review_policy
        return policy == ReviewPolicy.HOLD_ALL or (flagged and policy == ReviewPolicy.HOLD_FLAGGED)


class TenantRow(models.Model):
    """A row of one organisation. It takes the one in scope, and no other can see it."""

    organization = models.ForeignKey(Organization, models.CASCADE, related_name="+", editable=False)

    class Meta:
        abstract = True

    def __init__(self, *args: Any, **fields: Any) -> None:
        if not args and "organization" not in fields and "organization_id" not in fields:
            # System checks build models with no scope; saving such a row still fails.
            with contextlib.suppress(LookupError):
                fields["organization_id"] = current_organization_id()
        super().__init__(*args, **fields)


class TenantModel(TenantRow):
    """A tenant row whose id may be shown to people."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    created_at = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        abstract = True


class Membership(TenantModel):
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    role = models.CharField(max_length=20, choices=Role)
    # Once anyone is named here, only they may read a question that discloses harm.
    is_counsellor = models.BooleanField(default=False)
    # Set where the school knows the member to be under 14. The member cannot undo it.
    needs_guardian = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organization", "user"], name="one_membership")
        ]

    def __str__(self) -> str:
        return str(self.user)


class Credential(TenantModel):
    """A way into the organisation, or out of it, that lasts only while its holder manages it."""

    # Who made it, or last saw its secret, or took it over. Empty for the operator's own.
    holder = models.ForeignKey(Membership, models.SET_NULL, null=True, related_name="+")

    # The audit actions for its end and for a new holder.
    ENDED: ClassVar[str]
    TAKEN_OVER: ClassVar[str]

    class Meta:
        abstract = True

    @classmethod
    def working(cls) -> models.QuerySet[Any]:
        raise NotImplementedError

    def end(self) -> None:
        raise NotImplementedError


class ApiKey(Credential):
    ENDED, TAKEN_OVER = "key.revoked", "key.taken_over"

    name = models.CharField(max_length=100)
    digest = models.CharField(max_length=64, db_index=True)
    hint = models.CharField(max_length=4)
    # The secret from before the last rotation, and the end of its overlap with the new one.
    previous_digest = models.CharField(max_length=64, blank=True)
    previous_until = models.DateTimeField(null=True)
    previous_holder = models.ForeignKey(Membership, models.SET_NULL, null=True, related_name="+")
    scopes = ArrayField(models.CharField(max_length=40))
    audience = models.CharField(max_length=20, choices=Audience, default=Audience.STAFF)
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True)
    revoked_at = models.DateTimeField(null=True)
    # The plan's limit applies too, whichever is lower.
    requests_per_minute = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"{self.name} ({_('API 키')})"

    @classmethod
    def working(cls) -> models.QuerySet[Any]:
        return cls.objects.filter(revoked_at=None).exclude(expires_at__lte=timezone.now())

    def end(self) -> None:
        self.revoked_at = timezone.now()
        self.save(update_fields=["revoked_at"])

    @property
    def scope_labels(self) -> list[str]:
        if EVERY_SCOPE in self.scopes:
            return [str(_("할 수 있는 모든 일"))]
        return [str(scope.label) for scope in Scope if scope in self.scopes]

    @property
    def has_expired(self) -> bool:
        return self.expires_at is not None and self.expires_at <= timezone.now()


class Department(TenantModel):
    """An entry in the directory from which every contact that we give is taken."""

    name = models.CharField(_("부서 이름"), max_length=100)
    phone = models.CharField(_("전화"), max_length=50, blank=True)
    email = models.EmailField(_("이메일"), blank=True)
    location = models.CharField(_("위치"), max_length=200, blank=True)
    topics = ArrayField(models.CharField(max_length=50), default=list, blank=True)
    is_default = models.BooleanField(_("맡은 부서가 없는 질문을 받습니다"), default=False)
    is_counselling = models.BooleanField(_("위기 상담을 맡습니다"), default=False)

    class Meta:
        ordering = ["created_at"]

    def __str__(self) -> str:
        return self.name


class AuditEntry(TenantModel):
    """What was done, by id alone, so that erasing a person never rewrites it. Append-only."""

    action = models.CharField(max_length=60)
    user_id = models.UUIDField(null=True)
    key_id = models.UUIDField(null=True)
    subject_id = models.UUIDField(null=True)
    details = models.JSONField(default=dict)

    class Meta:
        indexes = [
            models.Index(fields=["organization", "-created_at"]),
            models.Index(fields=["organization", "action"]),
        ]
