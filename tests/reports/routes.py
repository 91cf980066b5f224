from apps.reports import actions
from tests.support.routes import SECRET, Route

_DRAFT = {"text": "정답지는 금고에 보관합니다."}
_ORDER = {"question": "정답지 보관", "mode": "brief", "outline": ["정답지"]}
_AUDIT, _REPORT = {"report_id": "key_audit_id"}, {"report_id": "key_report_id"}
ROUTES = [
    Route("reports"),
    Route("report-new", data=_ORDER),
    Route("report-estimate", data=_ORDER),
    Route("audit-new", data=_DRAFT),
    Route("report"),
    Route("report-edit", data=_DRAFT),
    Route("report-certificate"),
    Route("report-file"),
    Route("report-cancel"),
    Route("report-resume"),
    Route("report-choose", data={"variant": "quick"}),
    Route("report-delete"),
    Route("api-audits", data=_DRAFT),
    Route("api-audit", data=_DRAFT, ids=_AUDIT),
    Route("api-audit-events", ids=_AUDIT),
    Route("api-audit-file", ids=_AUDIT),
    Route("api-audit-resume", ids=_AUDIT),
    Route("api-reports", data=_ORDER),
    Route("api-report-estimates", data=_ORDER),
    Route("api-report", data=_DRAFT, ids=_REPORT),
    Route("api-report-events", ids=_REPORT),
    Route("api-report-file", ids=_REPORT),
    Route("api-report-cancel", ids=_REPORT),
    Route("api-report-resume", ids=_REPORT),
    Route("api-report-choice", data={"variant": "quick"}, ids=_REPORT),
]


def plant(school):
    school.upload(f"# 열쇠 규정\n\n제1조(열쇠) 열쇠함의 암호는 {SECRET}으로 한다.", "열쇠 규정.md")
    order = {"question": f"{SECRET} 열쇠함", "mode": "brief", "outline": ["열쇠함의 암호"]}
    with school.scope():
        own = actions.request_report(school.owner.actor, **order)
    return {
        "report_id": own.id,
        "key_report_id": school.api.post("/reports", json=order).json()["id"],
        "key_audit_id": school.api.post("/audits", json={"text": f"{SECRET}이다."}).json()["id"],
    }
