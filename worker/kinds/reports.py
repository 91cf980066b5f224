from apps.jobs.running import Handler
from apps.reports import jobs

HANDLERS = {
    "reports.audit": Handler(jobs.audit_report, jobs.give_up),
    "reports.write": Handler(jobs.write_report, jobs.give_up),
}
