"""The playground's server, and the command that starts it."""

import signal
import socket
import subprocess
import sys
import threading
from contextlib import nullcontext, suppress
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import pytest
from support.play import Shouting

import clew
from clew.frontend.exhibit import own_exhibit
from clew.web import guard
from clew.web.catalog import EXHIBITS
from clew.web.server import serving

SMALL = {"knight": {"rows": "3", "cols": "4"}, "klotski": {"layout": "BAAC/...."}}


@pytest.fixture(scope="module")
def client(address):
    with httpx.Client(base_url=address, trust_env=False, timeout=90) as client:
        yield client


def test_the_page_may_load_only_from_its_server(client):
    assert client.base_url.host == "127.0.0.1"
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "elsewhere.example"},
        {"Host": "127.0.0.1.elsewhere.example"},
        {"Host": "elsewhere.example", "Origin": "http://elsewhere.example"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(client, headers):
    assert client.get("/", headers=headers).status_code == 403
    assert client.post("/api/trace", json={"problem": "queens"}, headers=headers).status_code == 403


def test_its_own_page_is_served_through_a_tunnel_too(client):
    headers = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert len(client.post("/api/trace", json={"problem": "queens"}, headers=headers).json()["nodes"]) == 27


@pytest.mark.parametrize(
    "path", ["/app.py", "/%2e%2e/app.py", "/view/static/..%2fpage.py", "/view/static/", "/view/page.py"]
)
def test_a_path_names_nothing_but_the_pages_own_files(client, path):
    assert client.get(path).status_code == 404


def test_an_input_is_never_taken_for_a_file(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text("S.G\n")
    assert "error" in client.post("/api/trace", json={"problem": "maze", "inputs": {"grid": "a.txt"}}).json()
    assert client.post("/api/trace", json={"problem": "a.txt:Problem"}).status_code == 404


@pytest.mark.parametrize(
    ("content", "kind", "status"),
    [
        (b'{"problem": "queens"}', "text/plain", 415),
        (b"{", "application/json", 400),
        (b"\xff\xfe\x00", "application/json", 400),
        (b"[]", "application/json", 400),
        (b"[" * 50_000, "application/json", 400),
        (b" " * 70_000, "application/json", 413),
    ],
    ids=range(6),
)
def test_a_malformed_request_is_refused(client, content, kind, status):
    assert client.post("/api/trace", content=content, headers={"Content-Type": kind}).status_code == status


def test_a_body_that_never_comes_is_not_waited_for(address, monkeypatch):
    monkeypatch.setattr(guard, "READING_SECONDS", 0.05)
    with socket.create_connection(("127.0.0.1", urlsplit(address).port), timeout=90) as connection:
        head = "POST /api/trace HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9"
        connection.sendall(f"{head}\r\n\r\n".encode())
        assert b" 408 " in connection.recv(100)


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHost: localhost\r\n"])
def test_headers_that_never_end_are_not_waited_for(address, monkeypatch, sent):
    monkeypatch.setattr(guard, "IDLE_SECONDS", 0.05)
    with socket.create_connection(("127.0.0.1", urlsplit(address).port), timeout=90) as connection:
        connection.sendall(sent)
        with suppress(ConnectionResetError):
            assert connection.recv(100) == b""


def test_a_problem_that_exits_gets_an_answer():
    class Leaving(Shouting):
        def is_solution(self, state):
            return sys.exit()

    with serving([own_exhibit(Leaving, nullcontext)]) as address, httpx.Client(trust_env=False, timeout=90) as client:
        assert "sys.exit" in client.post(f"{address}api/trace", json={"problem": "yours"}).json()["error"]


def test_a_problem_that_hangs_gets_an_answer_and_takes_few_threads(monkeypatch):
    released = threading.Event()

    class Stuck(clew.Problem):
        def root(self):
            released.wait()

        def children(self, state):
            return []

        def is_solution(self, state):
            return False

    monkeypatch.setattr(guard, "WORKING_SECONDS", 0.02)
    with serving([own_exhibit(Stuck, nullcontext)]) as address, httpx.Client(trust_env=False, timeout=90) as client:
        try:
            statuses = [client.post(f"{address}api/trace", json={"problem": "yours"}).status_code for _ in range(7)]
            assert statuses == [504] * 6 + [503]
            assert client.get(address).status_code == 200
        finally:
            released.set()


@pytest.mark.parametrize(
    ("problem", "inputs", "message"),
    [
        ("queens", {"n": "13"}, "Size must be at most 12"),
        ("queens", {"n": "four"}, "Size must be a whole number"),
        ("queens", {"n": 4}, "must be text"),
        ("queens", {"path": "x"}, "no input called 'path'"),
        ("queens", {"fixed": "a1 b1"}, "in one row"),
        ("queens", {"fixed": "e1"}, "not a square"),
        ("subsets", {"items": "a " * 25}, "at most 24 items"),
        ("subset-sum", {"amounts": "1e999999999"}, "is not a number"),
        ("subset-sum", {"amounts": "1,5 2"}, "1,5 is unclear"),
        ("knapsack", {"weights": "1"}, "4 values but 1 weight"),
        ("color", {"edges": "a-b c"}, "expected an edge"),
        ("color", {"edges": "-".join(map(str, range(61)))}, "at most 60 vertices"),
        ("map", {"map": "..."}, "draw a map"),
        ("maze", {"grid": "." * 82}, "at most 80 rows and columns"),
        ("route", {"to": "Castel"}, "did you mean 'Castle'"),
        ("route", {"roads": "Harbour-Castle:-3"}, "negative"),
        ("klotski", {"layout": "AA./A"}, "ragged"),
    ],
)
def test_bad_input_is_explained(client, problem, inputs, message):
    assert message in client.post("/api/trace", json={"problem": problem, "inputs": inputs}).json()["error"]


@pytest.mark.parametrize("exhibit", EXHIBITS, ids=lambda exhibit: exhibit.key)
def test_any_text_in_any_field_is_searched_or_refused(exhibit):
    for field in exhibit.fields:
        for text in ("", " ", "-", "0", "/", "a", "é\x00\ud800", "٣", "1 1", "a-a", "9" * 5000):
            inputs = SMALL.get(exhibit.key, {}) | {field.name: text}
            try:
                assert exhibit.trace(inputs, None)._json()
            except clew.InputError as error:
                assert str(error)


@pytest.mark.parametrize("exhibit", [each for each in EXHIBITS if not each.game], ids=lambda exhibit: exhibit.key)
def test_every_example_is_searched_to_its_end(exhibit):
    for inputs in exhibit.presets.values() or [{}]:
        for verb in map(str, exhibit.goals):
            assert not exhibit.trace(inputs, verb).cut


def test_the_command_serves_a_users_problem_and_leaves_a_busy_port(tmp_path):
    source = (
        "import clew\nclass Down(clew.Problem):\n def __init__(self, n): self.n = n\n def root(self): return self.n\n"
    )
    source += " def children(self, n): yield 'less', n - 1\n def promising(self, n): return 1 / n\n"
    (tmp_path / "down.py").write_text(source + " def is_solution(self, n): return n == 2\n")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        command = [sys.executable, "-m", "clew", "play", "down.py:Down", "n=4", "--port", str(port), "--no-browser"]
        with subprocess.Popen(
            command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as server:
            try:
                with httpx.Client(base_url=server.stdout.readline().strip(), trust_env=False, timeout=90) as client:
                    first = client.post("/api/trace", json={"problem": "yours"}).json()
                    every = client.post("/api/trace", json={"problem": "yours", "verb": "layers"}).json()
                if sys.platform != "win32":
                    server.send_signal(signal.SIGINT)
                    assert server.wait(90) == 0
            finally:
                server.kill()
            assert server.stderr.read().startswith(f"Port {port} is not free.")
    assert [node["mark"] for node in first["nodes"]] == ["4", "3", "2"]
    assert every["error"].startswith("down.py, line 6: in promising: ZeroDivisionError")


def test_the_command_serves_the_calls_of_a_script_that_reads_its_input():
    script = Path(__file__).parents[2] / "examples" / "plain_queens.py"
    command = [sys.executable, "-m", "clew", "play", script, "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        try:
            print(4, file=server.stdin, flush=True)
            with httpx.Client(base_url=server.stdout.readline().strip(), trust_env=False, timeout=90) as client:
                name = client.get("/api/catalog").json()[0]["name"]
                summaries = [client.post("/api/trace", json={"problem": "yours"}).json()["summary"] for _ in range(2)]
        finally:
            server.kill()
    assert (name, summaries) == ("plain_queens.py", ["Finished after 17 calls."] * 2)


def test_the_command_refuses_a_missing_file(cli):
    ran = cli("play", "nowhere.py:Nothing", "--no-browser")
    assert (ran.status, ran.out) == (2, "")
    assert "no such file" in ran.err
