"""The commands and Python examples of the README and the manual, page by page and in order."""

import re
import shlex
from pathlib import Path

import pytest
import xlsxwriter

ROOT = Path(__file__).parents[2]
PAGES = {
    page.name: page.read_text("utf-8")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
SHORT, FEW = ["--set=duration=15min", "--set=warmup=0"], ["--jobs=1", "--replications=3"]
QUICKER = {
    "run": SHORT,
    "train": [*SHORT, *FEW, "--no-plots", "--generations=1"],
    **dict.fromkeys(["compare", "size", "capacity"], (*SHORT, *FEW, "--no-plots")),
}
PLANT = """<model version="7.0.0">
  <point name="A" positionX="0" positionY="0"/><point name="B" positionX="9000" positionY="0"/>
  <point name="C" positionX="9000" positionY="9000"/>
  <path name="AB" sourcePoint="A" destinationPoint="B" maxVelocity="900" maxReverseVelocity="900"/>
  <path name="BC" sourcePoint="B" destinationPoint="C" maxVelocity="900" maxReverseVelocity="900"/>
  <location name="Goods in"><link point="A"/></location>
  <location name="Rack"><link point="B"/></location>
  <location name="Goods out"><link point="C"/></location>
</model>"""
USE_CASE = {
    "1_layout.csv": "-1,0,0,0,-1,\n-1,0,0,0,-1,\n-3,-2,-5,-2,-4,\n",
    "2_orders.json": '[["delivery", 7, 0, 1, 1, 1], ["retrieval", 7, 60, 1, 1, 1]]',
    "3_initial_fill_lvl.json": '{"7": 2}',
}


def blocks(language, page):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[page], re.S)


def commands(block):
    lines = (shlex.split(line, comments=True) for line in block.splitlines())
    return [words[1:] for words in lines if words[:1] == ["neurohaul"]]


@pytest.fixture
def users_files(neurohaul):
    """What the manual takes its reader to have, or asks them to save."""
    Path("plant.xml").write_text(PLANT)
    assert neurohaul("check", "plant.xml", "--export", "plant.lif.json").status == 0
    with xlsxwriter.Workbook("export.xlsx") as book:
        sheet = book.add_worksheet()
        for row, cells in enumerate(["Time Type Item", "0 store a", "300 retrieve a"]):
            sheet.write_row(row, 0, cells.split())
    folder = Path("slapstack/use_cases/wepastacks")
    folder.mkdir(parents=True)
    for name, text in USE_CASE.items():
        (folder / name).write_text(text)
    Path("hall.yaml").write_text(blocks("yaml", "tutorial.md")[0])
    Path("mine.py").write_text(blocks("python", "policies.md")[0])


@pytest.mark.usefixtures("users_files")
@pytest.mark.parametrize(
    "lines",
    [
        pytest.param(lines, id=f"{page}: {' '.join(lines[0][:2])}")
        for page in PAGES
        for lines in map(commands, blocks("sh", page))
        if lines
    ],
)
def test_the_commands_run(neurohaul, lines):
    for command, *arguments in lines:
        quicker = [] if "--replay" in arguments else QUICKER.get(command, [])
        said = neurohaul(command, *arguments, *quicker)
        assert said.status == 0, said.err
        assert said.out


@pytest.mark.parametrize(
    "code",
    [
        code
        for page in ("README.md", "python.md", "validation.md")
        for code in blocks("python", page)
    ],
    ids=lambda code: code.split()[-1],
)
def test_the_python_runs(capsys, code):
    exec(code.replace('"1h"', '"15min"'), {})
    assert capsys.readouterr().out or "assert " in code


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    folder = ROOT if page == "README.md" else ROOT / "docs"
    prose = re.sub(r"```.*?```", "", PAGES[page], flags=re.S)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        assert (folder / (file or page)).exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[Path(file or page).name], re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
