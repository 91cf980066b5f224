from apps.jobs.running import Handler
from apps.tenants.invitations import send_waiting_invitations

HANDLERS = {"tenants.send_invitations": Handler(lambda run: send_waiting_invitations())}
