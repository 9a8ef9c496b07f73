import errno
import threading
from pathlib import Path

import pytest
from cheroot import wsgi
from wsgidav.dav_error import HTTP_INSUFFICIENT_STORAGE, DAVError
from wsgidav.fs_dav_provider import FileResource
from wsgidav.wsgidav_app import WsgiDAVApp

from remory.errors import TooLarge
from remory.features.backup import webdav
from remory.features.backup.workers import Backups
from remory.vault import workers
from tests.features.backup.support import codes, elsewhere, paths
from tests.support.engine import InProcess
from tests.support.served import wait_for

PASSWORD = "s3cret: with a colon"


class Server:
    """WsgiDAV on loopback. `outages` is how many uploads its gateway will still turn away."""

    def __init__(self, root, *, digest):
        self.folder, self.outages, self.port = root / "我的 backups", 0, 0
        self.refusal, self.forbidden = "503 Service Unavailable", ()
        root.mkdir()
        self._app = WsgiDAVApp(
            {
                "provider_mapping": {"/": str(root)},
                "simple_dc": {"user_mapping": {"*": {"ann": {"password": PASSWORD}}}},
                "http_authenticator": {
                    "accept_basic": not digest,
                    "accept_digest": digest,
                    "default_to_digest": digest,
                },
                "logging": {"enable": False},
                "verbose": 0,
            }
        )

    def start(self):
        self._server = wsgi.Server(("127.0.0.1", self.port), self._gateway, numthreads=2)
        self._server.expiration_interval = 0.02
        self._server.prepare()
        self.port = self._server.bind_addr[1]
        self._thread = threading.Thread(target=self._server.serve)
        self._thread.start()

    def stop(self):
        self._server.stop()
        self._thread.join()

    def _gateway(self, environ, respond):
        if environ["PATH_INFO"].endswith(self.forbidden):
            environ["wsgi.input"].read()
            respond("400 Bad Request", [("Content-Length", "0")])
            return []
        if environ["REQUEST_METHOD"] == "PUT" and self.outages:
            self.outages -= 1
            environ["wsgi.input"].read()
            respond(self.refusal, [("Content-Length", "0")])
            return []
        return self._app(environ, respond)

    def set_up(self, engine, **more):
        url = f"http://127.0.0.1:{self.port}/{self.folder.name}"
        patch = {"webdav.enabled": True, "webdav.url": url, "webdav.username": "ann", "webdav.password": PASSWORD}
        engine.call("change_settings", patch={f"backup.{key}": value for key, value in (patch | more).items()})

    def names(self):
        return sorted(path.name for path in self.folder.iterdir())


@pytest.fixture
def server(tmp_path, monkeypatch, request):
    monkeypatch.setattr(webdav, "RETRY_SECONDS", (0, 0))
    server = Server(tmp_path / "dav", digest=getattr(request, "param", "") == "digest")
    server.start()
    yield server
    server.stop()


@pytest.mark.parametrize("server", ["basic", "digest"], indirect=True)
def test_uploads_are_retried_rotated_and_restorable(engine, server, home):
    server.set_up(engine, retention_count=2)
    engine.remember("The heron nests in May")
    first = Path(engine.call("backup")["path"])
    (server.folder / "holiday.jpg").touch()
    for suffix in ("part", "unfinished"):
        (server.folder / f"{first.name}.{suffix}").touch()
    server.outages = 2
    made = [Path(engine.call("backup")["uploaded"]).name for _ in range(2)]
    assert server.names() == ["holiday.jpg", *made]
    with InProcess(elsewhere(home)) as other:
        other.call("restore", path=str(server.folder / made[-1]))
        assert other.listed() == ["The heron nests in May"]


def test_with_no_local_copies_one_waits_only_until_it_has_arrived(engine, server, home):
    server.set_up(engine, **{"local.enabled": False})
    server.outages = 6
    assert [codes(engine.call("backup")) for _ in range(2)] == [["upload_failed"]] * 2
    assert len(list(home.folder.rglob("*.backup"))) == 1
    engine.call("backup")
    assert (len(server.names()), list(home.folder.rglob("*.backup"))) == (1, [])


def test_a_locked_vault_keeps_to_the_settings_and_uploads_later(server, tmp_path):
    with InProcess(serving=True) as engine:
        server.set_up(engine, **{"retention_count": 1, "local.folder": str(tmp_path / "stick")})
        engine.call("lock")
        made = [engine.call("backup") for _ in range(2)][-1]
        assert (list((tmp_path / "stick").iterdir()), codes(made)) == ([Path(made["path"])], ["upload_failed"])
        engine.call("unlock")
        engine.settle()
        assert server.names() == [Path(made["path"]).name]


def test_no_name_is_one_that_nextcloud_forbids(engine, server):
    server.set_up(engine)
    server.forbidden = (".part", ".filepart")
    assert [Path(engine.call("backup")["uploaded"]).name] == server.names()


def test_a_file_over_the_servers_limit_is_called_that_and_sent_once(engine, server):
    server.set_up(engine)
    server.refusal, server.outages = "413 Content Too Large", 5
    (notice,) = engine.call("backup")["notices"]
    assert "no single file of 1 MB" in notice["message"] and "space" not in notice["hint"]
    with pytest.raises(TooLarge):
        engine.engine._vault.service(Backups).upload()
    assert server.outages == 4
    server.outages = 0
    assert engine.call("backup")["uploaded"]


class FaultyDisk:
    def __init__(self, file, is_full):
        self._file, self._is_full, self.close = file, is_full, file.close

    def write(self, block):
        if self._is_full:
            self.close()
            raise OSError(errno.ENOSPC, "No space left on device")
        self._file.write(block[:-1])

    def writelines(self, blocks):
        for block in list(blocks):
            self.write(block)


@pytest.mark.parametrize(("fault", "words"), [("full", "HTTP 500"), ("quota", "no room"), ("lossy", "intact")])
def test_a_server_that_cannot_keep_it_loses_no_older_backup(engine, server, monkeypatch, fault, words):
    def begin_write(resource, **options):
        if fault == "quota":
            raise DAVError(HTTP_INSUFFICIENT_STORAGE)
        return FaultyDisk(sound(resource, **options), fault == "full")

    server.set_up(engine, retention_count=1)
    older, sound = Path(engine.call("backup")["path"]).name, FileResource.begin_write
    monkeypatch.setattr(FileResource, "begin_write", begin_write)
    made = engine.call("backup")
    assert words in made["notices"][0]["message"]
    assert (server.names(), paths(engine)) == ([older], [made["path"]])


@pytest.mark.parametrize(
    ("change", "words"), [({"webdav.password": "wrong"}, "refused access"), ({"webdav.url": ""}, "No WebDAV address")]
)
def test_a_wrong_setting_is_named_and_fails_the_command(server, remory, change, words):
    with InProcess() as engine:
        server.set_up(engine, **change)
    result = remory.run("backup")
    assert (result.exit_code, words in result.stderr, "Backed up" in result.stdout) == (1, True, True)


def test_an_unreachable_server_gets_the_scheduled_backup_later_across_a_restart(server, monkeypatch):
    monkeypatch.setattr(workers.Worker, "retry_seconds", (0.05,))
    server.stop()
    try:
        with InProcess(serving=True) as engine:
            server.set_up(engine)
            engine.pass_days(2)
            engine.settle()
            (notice,) = engine.call("backups")["notices"]
            assert "cannot be reached" in notice["message"]
            assert notice in engine.call("status")["notices"]
    finally:
        server.start()
    with InProcess(serving=True) as engine:
        wait_for(lambda: "uploaded" in engine.call("backups"), "the upload")
        assert [Path(path).name for path in paths(engine)] == server.names()
        assert len(server.names()) == 1


def test_a_silent_server_does_not_keep_the_vault_from_locking(server, monkeypatch):
    asked, released = threading.Event(), threading.Event()

    def begin_write(resource, **options):
        asked.set()
        released.wait()
        raise DAVError(HTTP_INSUFFICIENT_STORAGE)

    monkeypatch.setattr(FileResource, "begin_write", begin_write)
    try:
        with InProcess(serving=True) as engine:
            server.set_up(engine)
            engine.pass_days(2)
            engine.call("status")
            assert asked.wait(90)
            assert engine.call("lock")["state"] == "locked"
            assert "webdav" in [thread.name for thread in threading.enumerate()]
    finally:
        released.set()
