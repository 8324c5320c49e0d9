"""The page works in Firefox too. Playwright cannot drive a system's own, so Marionette does."""

import os
import shutil
import socket
from pathlib import Path

import pytest
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

pytestmark = pytest.mark.xdist_group("browser")


@pytest.fixture
def firefox(tmp_path, unused_port):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program and not os.environ.get("CI"):
        pytest.skip("needs Firefox")
    log = str(tmp_path / "firefox.log")
    browser = Marionette(bin=program, headless=True, port=unused_port, gecko_log=log)
    browser.start_session()
    yield browser
    browser.quit(in_app=False, clean=True)
    browser.cleanup()


@pytest.fixture
def unused_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def test_a_file_is_opened_by_key_and_its_mark_outlasts_a_reload(cli, write, old, firefox):
    def shows(text):
        Wait(firefox).until(lambda _: text in firefox.find_element(By.TAG_NAME, "body").text)

    write({"old/scale.py": old + "\n\nx = tf.Session()\n"})
    cli("old", "new", "--html", "r.html")
    firefox.navigate(Path("r.html").resolve().as_uri())
    shows("0 of 1 reviewed")
    firefox.find_element(By.TAG_NAME, "body").send_keys("j")
    shows("tf.compat.v1.disable_v2_behavior()")
    firefox.find_element(By.TAG_NAME, "body").send_keys("r")
    shows("1 of 1 reviewed")
    firefox.refresh()
    shows("1 of 1 reviewed")
