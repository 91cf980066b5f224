"""Stuck jobs in the operator's admin. Jobs are under row-level security, so the list is our own."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils.translation import gettext as _

from apps.jobs.models import Job
from apps.operations import stuck

_ACTIONS = {"retry": stuck.try_again, "stop": stuck.stop}


@admin.register(Job)
class StuckJobs(admin.ModelAdmin[Job]):
    def get_urls(self) -> list[Any]:
        return [path("", self.admin_site.admin_view(self._list), name="jobs_job_changelist")]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def _list(self, request: HttpRequest) -> HttpResponse:
        jobs = stuck.stuck_jobs()
        if request.method != "POST":
            context = {"jobs": jobs, "title": _("멈춘 작업")}
            return render(
                request, "operations/stuck.html", self.admin_site.each_context(request) | context
            )
        for job in jobs:
            for name, act in _ACTIONS.items():
                if request.POST.get(name) == str(job.id):
                    act(job)
                    self.message_user(request, _("작업을 다시 작업자에게 넘겼습니다."))
        return redirect(request.path)
