import json
from pathlib import Path
from typing import NamedTuple

import pytest

from run_sim import main


class Said(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def neurohaul(capsys, tmp_path, monkeypatch):
    """Give a command in an empty folder. A mapping among the arguments is saved as site.yaml."""
    monkeypatch.chdir(tmp_path)

    def saved(argument):
        if not isinstance(argument, dict):
            return str(argument)
        Path("site.yaml").write_text(json.dumps(argument, indent=1))
        return "site.yaml"

    def command(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([saved(argument) for argument in arguments])
        return Said(ended.value.code, *capsys.readouterr())

    return command
