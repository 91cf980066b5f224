from apps.jobs import streams
from apps.jobs.models import Stream
from tests.support.routes import SECRET, Route

ROUTES = [Route("stream-events")]


def plant(school):
    with school.scope():
        stream = Stream.objects.create(member=school.owner.membership)
        streams.emit(stream.id, "draft", text=SECRET)
    return {"stream_id": stream.id}
