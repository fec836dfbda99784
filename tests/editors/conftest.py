import pytest

from tests.editors.terminal import Terminal


@pytest.fixture
def terminal(tmp_path_factory):
    # A short name, because the path of tmux's socket is limited to about 100 bytes.
    terminal = Terminal(tmp_path_factory.mktemp("home"))
    yield terminal
    terminal.close()
