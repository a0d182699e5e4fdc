import pytest

import scenarios

BASE = """\
duration: 2h
layout:
  cell_size: 1
  grid: |
    #SSSS#C
    I.....O
    ##P####
storage:
  levels: 2
fleet:
  count: 2
  speed: 1.5
  load_time: 10s
  unload_time: 10s
demand:
  products:
    - {name: tea, rate: 4/h, dwell: 1h}
"""


@pytest.fixture
def written(tmp_path):
    """Writes a small scenario, with one piece of its text replaced, and gives its path."""

    def write(old="", new=""):
        assert old in BASE
        path = tmp_path / "hall.yaml"
        path.write_text(BASE.replace(old, new, 1), encoding="utf-8")
        return path

    return write


@pytest.fixture
def site_with(tmp_path):
    """Builds a site from a grid or other layout keys, with no work unless some is given."""

    def build(layout, **keys):
        layout = {"grid": layout} if isinstance(layout, str) else layout
        fleet = {"count": 1, "speed": 1, "load_time": 1, "unload_time": 1}
        defaults = {"duration": "10h", "layout": layout, "fleet": fleet, "demand": {}}
        return scenarios.from_mapping({**defaults, **keys}, tmp_path)

    return build
