from django.db import migrations

from apps.tenants.isolation import isolate

# How a worker sees across organisations: the oldest due job of each kind in each, by id alone.
DUE_JOBS = """
CREATE FUNCTION gyojeong_due_jobs(wanted_lane text, due_by timestamptz)
RETURNS TABLE (organization_id uuid, kind varchar, id uuid)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
    SELECT DISTINCT ON (organization_id, kind) organization_id, kind, id FROM jobs_job
    WHERE status IN ('queued', 'running') AND lane = wanted_lane AND due_at <= due_by
    ORDER BY organization_id, kind, due_at
$$
"""


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial"), ("tenants", "0002_isolation")]
    operations = [isolate("jobs"), migrations.RunSQL(DUE_JOBS, "DROP FUNCTION gyojeong_due_jobs")]
