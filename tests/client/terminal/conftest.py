import pytest

from tests.helpers.processes import command
from tests.helpers.terminal import Window


@pytest.fixture
def window(tmp_path):
    windows = []

    def open_window(*args, program=None, **env):
        windows.append(Window(program or command("vabanque"), *args, cwd=tmp_path, **env))
        return windows[-1]

    yield open_window
    for opened in windows:
        opened.child.close(force=True)
        assert b"Traceback" not in opened.output
