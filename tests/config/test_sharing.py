"""Whoever waits, for a model or for their own slow network, holds nothing that others need."""

import asyncio
import contextlib
import io
import json
import os
import socket
from concurrent.futures import ThreadPoolExecutor

from django.http import FileResponse

from config.launcher.home import Home
from config.launcher.stack import Stack
from config.sending import SparingHandler
from tests.support.waiting import PATIENCE, free_port

# More than a server has database connections.
CROWD = 40


def test_a_file_is_read_no_faster_than_it_is_sent():
    content = os.urandom(1_000_000)
    file, sent = io.BytesIO(content), bytearray()

    async def send(message):
        sent.extend(message.get("body", b""))
        assert file.tell() == len(sent)

    asyncio.run(SparingHandler().send_response(FileResponse(file), send))
    assert sent == content


def test_stalled_downloads_stop_nobody(school, other_school):
    # Larger than the sockets' buffers, so that the server is still sending each of them.
    content = b"\0" * 16_000_000
    path = f"/documents/{school.upload(content, 'large.bin')['id']}/file"
    with contextlib.ExitStack() as reading:
        replies = [reading.enter_context(school.api.stream("GET", path)) for _ in range(CROWD)]
        assert [reply.status_code for reply in replies] == [200] * CROWD
        assert other_school.api.get("/documents").status_code == 200
        assert replies[0].read() == content
        assert replies[0].headers["Content-Length"] == str(len(content))


def test_searches_that_wait_for_a_model_stop_nobody(school, other_school, tmp_path_factory):
    """Another web server of the same site, whose inference process takes calls and never answers."""
    school.upload("# 규정\n\n제1조(휴학) 휴학은 30일 전까지 신청한다.")
    folder, port = tmp_path_factory.mktemp("web"), free_port()
    silent = str(folder / "silent")
    school.site = other_school.site = f"http://127.0.0.1:{port}"
    ours, theirs = (one.client(one.key()) for one in (school, other_school))
    with (
        socket.create_server(silent, family=socket.AF_UNIX, backlog=CROWD) as models,
        Stack(Home(folder), os.environ | {"GYOJEONG_INFERENCE_SOCKET": silent}) as stack,
        ThreadPoolExecutor(CROWD) as askers,
        contextlib.ExitStack() as waiting,
    ):
        stack.start_web("127.0.0.1", port)
        stack.wait_until_ready(school.site, "healthz")
        for _ in range(CROWD):
            askers.submit(ours.post, "/search", json={"query": "휴학"})
        models.settimeout(PATIENCE)
        calls = [waiting.enter_context(models.accept()[0]) for _ in range(CROWD)]
        assert theirs.get("/documents").status_code == 200
        assert {json.loads(call.recv(10_000))["school"] for call in calls} == {
            str(school.organization.id)
        }
        models.close()
