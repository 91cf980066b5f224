from django.db import migrations

from apps.tenants.isolation import isolate

# The one way in which the app sees across organisations, and it gives out ids alone.
DUE_JOBS = """
CREATE FUNCTION gyojeong_due_jobs(wanted_lane text, running_only boolean)
RETURNS TABLE (organization_id uuid, id uuid)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = public, pg_temp AS $$
    SELECT organization_id, id FROM jobs_job
    WHERE status IN ('queued', 'running') AND lane = wanted_lane
      AND due_at < now() - interval '1 second'
      AND (status = 'running' OR NOT running_only)
    ORDER BY due_at LIMIT 500
$$
"""


class Migration(migrations.Migration):
    dependencies = [("jobs", "0001_initial"), ("tenants", "0002_isolation")]
    operations = [isolate("jobs"), migrations.RunSQL(DUE_JOBS, "DROP FUNCTION gyojeong_due_jobs")]
