"""The examples in the manual's pages on commands, studies and Python."""

import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


def examples(language, *pages):
    texts = [(DOCS / page).read_text(encoding="utf-8") for page in pages]
    return [code for text in texts for code in re.findall(rf"```{language}\n(.*?)```", text, re.S)]


@pytest.mark.parametrize("line", "".join(examples("sh", "commands.md", "studies.md")).splitlines())
def test_a_command_runs(neurohaul, line):
    _, command, *arguments = shlex.split(line)
    quick = [
        "--set",
        "duration=15min",
        "--no-plots",
        *(["--jobs=1", "--replications=3"] * (command != "run")),
    ]
    said = neurohaul(command, *arguments, *quick)
    assert said.status == 0, said.err
    assert "Assumptions: " in said.out


@pytest.mark.parametrize("code", examples("python", "python.md"), ids=lambda code: code.split()[-1])
def test_python_runs(capsys, code):
    exec(code.replace('"1h"', '"15min"'), {})
    assert capsys.readouterr().out
