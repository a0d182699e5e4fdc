"""The floor's pictures, read back pixel by pixel."""

import numpy as np
import pytest
from matplotlib.colors import to_rgb

import analysis
from analysis.plots import style
from analysis.report import colours
from analysis.report.floor.layout import layout_sheet
from analysis.report.floor.maps import floor_maps
from analysis.report.floor.plan import floor_plan, run_plan
from analysis.report.locations import location_histories
from analysis.report.picture import rendered
from run_sim import main

GRID = """\
I.....O#..
#SSS#.####
#SSS#P####
"""


def painter(sheet):
    """A function from a point of the floor to the colour that the picture has there."""
    with style.styled():
        picture = rendered(sheet.figure)

    def colour_at(x, y):
        across, up = sheet.floor.transData.transform((x, y))
        return np.array(picture.getpixel((round(across), round(picture.height - up)))) / 255

    return colour_at


@pytest.fixture
def drawn(tmp_path):
    (tmp_path / "floor.txt").write_text(GRID)
    return tmp_path / "floor.txt"


def test_the_layout_shows_roles_and_what_is_out_of_reach(drawn):
    with style.styled():
        sheet = layout_sheet(analysis.check(drawn))
    colour_at = painter(sheet)

    def tinted(colour):
        return 0.65 + 0.35 * np.array(to_rgb(colour))

    for point, colour in {
        (0, 0): to_rgb(colours.ROLES["inbound"][1]),
        (6, 0): to_rgb(colours.ROLES["outbound"][1]),
        (5, 2): to_rgb(colours.ROLES["parking"][1]),
        (7, 1): to_rgb(colours.WALL),
        (4, 0): to_rgb(colours.GROUND),
        (9, 0): tinted(style.RED),
        (2, 2): tinted(style.PURPLE),
    }.items():
        np.testing.assert_allclose(colour_at(*point), colour, atol=0.01, err_msg=str(point))
    origin, corner = sheet.floor.transData.transform([(0, 0), (1, 1)])
    across, up = corner - origin
    assert across == pytest.approx(-up)  # to scale, and row 0 on top


def test_one_way_floor_points_the_way_that_it_is_driven(tmp_path):
    (tmp_path / "loop.txt").write_text(".>.\n.#.\n.<.\n")
    arrows = floor_plan(analysis.check(tmp_path / "loop.txt").layout, ()).one_way
    assert sorted(arrows.tolist()) == [[0, 0, 1, 0], [1, 0, 2, 0], [1, 2, 0, 2], [2, 2, 1, 2]]


def test_check_writes_the_picture_but_not_over_a_users_file(drawn, tmp_path, capsys):
    def check():
        with pytest.raises(SystemExit) as ended:
            main(["check", str(drawn), "--out", str(tmp_path)])
        return ended.value.code

    assert check() == 0
    assert (tmp_path / "layout.png").read_bytes().startswith(b"\x89PNG")
    (tmp_path / "layout.png").write_text("mine")
    assert check() == 2
    assert "will not replace" in capsys.readouterr().err
    assert (tmp_path / "layout.png").read_text() == "mine"


def test_the_fill_map_shades_each_location_by_its_mean_stock(busy):
    result, _ = busy
    records, layout = result.records, result.site.layout
    with style.styled():
        maps = floor_maps(
            result, run_plan(layout, records), location_histories(result.site, records)
        )
        colour_at = painter(next(sheet for sheet in maps if sheet.name == "map-fill"))
    stock = records.samples.stock[records.samples.time >= records.warmup].mean(axis=0)
    for location, loads in zip(layout.locations, stock, strict=True):
        expected = colours.FILL(loads / location.capacity)[:3]
        np.testing.assert_allclose(colour_at(*location.cells[0]), expected, atol=0.05)
