import re

from apps.tenants.audit_log import Line
from apps.tenants.models import AuditEntry
from config.launcher.bootstrap import ROOT


def test_every_recorded_action_reads_as_korean():
    source = "".join(path.read_text() for path in ROOT.glob("apps/**/*.py"))
    actions = set(re.findall(r'audit\.record\(\s*[^,]+,\s*"([a-z_]+\.[a-z_]+)"', source))
    assert "document.in_force" in actions
    lines = {action: Line(AuditEntry(action=action), "", "").what for action in actions}
    assert {action: what for action, what in lines.items() if re.search("[a-z]", what)} == {}
