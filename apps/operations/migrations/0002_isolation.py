from django.db import migrations

from apps.tenants.isolation import isolate

_ACROSS_SCHOOLS = "SECURITY DEFINER SET search_path = public, pg_temp"

# What the operator sees of every organisation's jobs: counts, ids and codes.
JOB_COUNTS = f"""
CREATE FUNCTION gyojeong_job_counts()
RETURNS TABLE (lane varchar, kind varchar, status varchar, jobs bigint, overdue float)
LANGUAGE sql STABLE {_ACROSS_SCHOOLS} AS $$
    SELECT lane, kind, status, count(*), CASE WHEN status IN ('queued', 'running')
        THEN extract(epoch FROM now() - min(due_at))::float END
    FROM jobs_job WHERE finished_at IS NULL OR finished_at > now() - interval '1 hour'
    GROUP BY lane, kind, status
$$
"""
STUCK_JOBS = f"""
CREATE FUNCTION gyojeong_stuck_jobs(late interval, long interval, recent interval)
RETURNS TABLE (organization_id uuid, id uuid)
LANGUAGE sql STABLE {_ACROSS_SCHOOLS} AS $$
    SELECT organization_id, id FROM jobs_job
    WHERE (status = 'failed' AND finished_at > now() - recent)
       OR (finished_at IS NULL AND status IN ('queued', 'running') AND due_at < now() - late)
       OR (finished_at IS NULL AND status = 'running' AND created_at < now() - long)
    ORDER BY created_at DESC LIMIT 200
$$
"""
# The app's role cannot delete audit entries. This does, but only together with their organisation,
# whose foreign keys let that commit only once every other row of it has gone.
DELETE_ORGANIZATION = f"""
CREATE FUNCTION gyojeong_delete_organization() RETURNS void LANGUAGE sql {_ACROSS_SCHOOLS} AS $$
    DELETE FROM tenants_auditentry
    WHERE organization_id = current_setting('gyojeong.organization')::uuid;
    DELETE FROM tenants_organization WHERE id = current_setting('gyojeong.organization')::uuid;
$$
"""


class Migration(migrations.Migration):
    dependencies = [("operations", "0001_initial"), ("jobs", "0002_isolation")]
    operations = [
        isolate("operations"),
        migrations.RunSQL(JOB_COUNTS, "DROP FUNCTION gyojeong_job_counts"),
        migrations.RunSQL(STUCK_JOBS, "DROP FUNCTION gyojeong_stuck_jobs"),
        migrations.RunSQL(DELETE_ORGANIZATION, "DROP FUNCTION gyojeong_delete_organization"),
    ]
