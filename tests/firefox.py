"""Headless Firefox, as found on PATH, driven over its own Marionette protocol.

Playwright needs commands that the extended support release lacks. `Page` has the few methods of Playwright's page that
the tests for both browsers use.
"""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager
from types import SimpleNamespace

EXECUTABLE = next(filter(None, map(shutil.which, ("firefox-esr", "firefox"))), None)
_KEYS = {"Enter": "\ue007", "Escape": "\ue00c", "ArrowRight": "\ue014"}
_QUIET = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.push.connection.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1",
}


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "Firefox did not get there in time"
        time.sleep(0.05)
    return found


class Page:
    def __init__(self, stream, downloads):
        self._stream, self._downloads = stream, downloads
        self.keyboard = SimpleNamespace(press=lambda key: self._type([_KEYS.get(key, key)]), type=self._type)
        self._read()
        self.send("NewSession")
        self.send("SetWindowRect", width=1280, height=800)

    def _read(self):
        size = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(size)))

    def send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._read()
        assert not error, error
        return result.get("value")

    def _type(self, keys):
        strokes = [{"type": way, "value": key} for key in keys for way in ("keyDown", "keyUp")]
        self.send("PerformActions", actions=[{"type": "key", "id": "keys", "actions": strokes}])

    def goto(self, url):
        self.send("Navigate", url=url)

    def reload(self):
        self.send("Refresh")

    def go_back(self):
        self.send("Back")

    def evaluate(self, expression):
        return self.send("ExecuteScript", script=f"return {expression}", args=[])

    def inner_text(self, selector):
        return self.evaluate(f"document.querySelector({json.dumps(selector)}).innerText")

    @contextmanager
    def expect_download(self):
        download = SimpleNamespace()
        yield download
        file = wait_for(lambda: next((f for f in self._downloads.glob("*.csv") if f.stat().st_size), None))
        download.value = SimpleNamespace(suggested_filename=file.name, save_as=file.replace)


@contextmanager
def firefox(folder):
    """A page in a Firefox that keeps its profile in `folder`, and looks up no host."""
    (downloads := folder / "downloads").mkdir()
    saving = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    preferences = _QUIET | saving | {"marionette.port": 0}
    (folder / "user.js").write_text("".join(f'user_pref("{k}", {json.dumps(v)});\n' for k, v in preferences.items()))
    command = [EXECUTABLE, "--headless", "--marionette", "--no-remote", "--profile", folder]
    environment = os.environ | {"HOME": str(folder), "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"}
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announced = folder / "MarionetteActivePort"
            port = int(wait_for(lambda: announced.exists() and announced.read_text()))
            with socket.create_connection(("127.0.0.1", port), 90) as connection, connection.makefile("rwb") as stream:
                yield Page(stream, downloads)
        finally:
            process.terminate()
