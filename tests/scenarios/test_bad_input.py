import pickle

import pytest

import scenarios
from scenarios import ScenarioError

BATTERY = "count: 2\n  battery: {capacity_kwh: 1, drive_kw: 1, charge_kw: 1"
BOMB = "a0: &a0 [x, x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60))


def before(key, text):
    return key, f"{text}\n{key}"


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("count: 2", "cuont: 2", 11, "fleet.cuont: unknown key 'cuont'; did you mean 'count'?"),
        ("duration: 2h", "duration: 2h\nspeed: 2", 2, "belongs under `fleet`"),
        ("count: 2", "count: 2\n  count: 3", 12, "duplicate key; it was first given on line 11"),
        ("count: 2", "count: 2\n  Count: 3", 12, "twice"),
        ("  count: 2\n", "", 10, "fleet.count: this key is missing"),
        ("count: 2", "count: -2", 11, "fleet.count: expected at least 1"),
        ("count: 2", "count: 2.5", 11, "whole number"),
        ("count: 2", "count: 99999", 11, "limit"),
        ("count: 2", "count:2", 11, "a colon and a space"),
        ("1.5", ".nan", 12, "fleet.speed: expected a finite number"),
        ("1.5", "1e999", 12, "finite"),
        ("1.5", "0", 12, "positive"),
        ("1.5", "1,500", 12, "could mean 1500 or 1.500"),
        ("  speed", "\tspeed", 12, "no tabs"),
        ("10s", "01:30", 13, "hours or minutes"),
        ("duration: 2h\n", "", 1, "duration: products and flows never end"),
        ("2h", "2h\nwarmup: 3h", 2, "less than the duration"),
        ("4/h", "4", 17, "demand.products.0.rate: expected a rate with its unit"),
        ("4/h", "4,5/h", 17, "with a point"),
        ("4/h", "{0h: 4/h, 8h: -5/h}", 17, "rate.8h"),
        ("4/h, dwell: 1h}", "{6h: 4/h}, dwell: 1h}\n  repeat: 24h", 17, "from 0h to 6h"),
        ("4/h, dwell: 1h}", "{30h: 4/h}, dwell: 1h}\n  repeat: 24h", 17, "never comes"),
        ("1h}", "1h", 17, "close every bracket"),
        ("1h}", "{exponental: 1h}}", 17, "did you mean 'exponential'?"),
        ("1h}", "{uniform: [2h, 1h]}}", 17, "min <= max"),
        ("grid: |", "grid:", 6, "write `grid: |`"),
        ("grid: |", "grid: >", 4, "write `grid: |`"),
        ("    ##P", "  ##P", 7, "indent this row"),
        ("I.....O", "I..x..O", 6, "unknown character 'x' at r1c3"),
        ("I.....O", "I....#O", 2, "O1 (r1c6) cannot be reached from I1"),
        ("I.....O", "I....>O", 2, "O1 (r1c6) has no way back"),
        ("I.....O", "......O", 16, "no inbound dock"),
        ("cell_size: 1", "file: a.txt", 3, "got grid and file"),
        ("levels: 2", "initial: 60", 9, "write 60%"),
        ("levels: 2", "initial: stock.csv", 9, "there is no file"),
        ("levels: 2", "zones: {a: {cells: r0c1:r0c2}, b: {cells: r0c2}}", 9, "overlap at r0c2"),
        ("levels: 2", "zones: {a: {cells: r0c1, only: tae}}", 9, "did you mean 'tea'?"),
        ("levels: 2", "zones: {a: {cells: 'r0*', only: milk}}", 9, "no zone takes the SKU tea"),
        ("count: 2", BATTERY + ", charge_below: 95%}", 12, "less than charge_to"),
        (*before("demand:", "policy: {storage: closets}"), 15, "did you mean 'closest'?"),
        (*before("demand:", "policy: {storage: {bias: .inf}}"), 15, "finite"),
        (*before("demand:", "policy: {storage: {locations: {Z: {bias: 1}}}}"), 15, "'Z'"),
        (*before("demand:", "policy: {routing: mine.py:Way}"), 15, "there is no file"),
        (*before("demand:", "stations: {O2: {buffer: 1}}"), 15, "unknown node or dock 'O2'"),
        (*before("demand:", "closures: [{nodes: r9c9, to: 1h}]"), 15, "unknown node 'r9c9'"),
        (*before("demand:", "closures: [{nodes: I1, from: 2h, to: 1h}]"), 15, "after `from`"),
        (*before("  products:", "  flows: [{from: I7, to: O1, rate: 1/h}]"), 16, "'I7'"),
        (*before("  products:", "  flows: [{from: I1, to: O1}]"), 16, "either `rate`"),
        (*before("  products:", "  orders: [{time: 0, type: store}]"), 16, "needs `sku`"),
        (*before("  products:", "  window: 1d..2d"), 16, "no listed order"),
        ("fleet:", "fleet: !!python/object:os.system", 10, "tag"),
        ("duration: 2h", "a: &a [*a]", 1, "unknown alias"),
        ("duration: 2h", "a: " + "[" * 90 + "]" * 90, 1, "nested"),
        ("duration: 2h", BOMB, 19, "aliases expanded"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_one_message_names_file_line_and_cause(written, old, new, line, words):
    path = written(old, new)
    with pytest.raises(ScenarioError) as caught:
        scenarios.load(path)
    assert str(caught.value).startswith(f"{path}, line {line}: ")
    assert words in str(caught.value)


def test_a_battery_needs_a_charger(written):
    battery = {"capacity_kwh": 1, "drive_kw": 1, "charge_kw": 1}
    with pytest.raises(ScenarioError, match=r"fleet\.battery: the layout has no charger"):
        scenarios.load(written("#C", "##"), {"fleet.battery": battery})


def test_a_later_error_gets_its_line_and_survives_pickling(written):
    site = scenarios.load(written())
    with pytest.raises(ScenarioError) as caught, scenarios.located(site):
        raise ScenarioError("too many", key=("fleet", "count"))
    assert str(pickle.loads(pickle.dumps(caught.value))).endswith("line 11: fleet.count: too many")


def test_a_misspelt_scenario_gets_the_nearest_name():
    with pytest.raises(ScenarioError, match="did you mean 'six_locations'"):
        scenarios.load("six_location")


def test_another_encoding_is_named(written):
    path = written()
    path.write_bytes(path.read_bytes() + "name: Süd\n".encode("cp1252"))
    with pytest.raises(ScenarioError, match=r"line 18: .*UTF-8"):
        scenarios.load(path)


@pytest.mark.parametrize(
    ("overrides", "words"),
    [
        ({"duration": "24"}, "for hours write 24h"),
        ({"demand.products.tea.rate": {"0": "1/h", "8": "2/h"}}, "for hours write 8h"),
        ({"duration": "7d", "demand.products.0.rate": {"0h": "1/h", "8h": "2/h"}}, "repeat: 24h"),
        ({"demand.scale": 130}, "did you mean 130%"),
        ({"demand.products.tea.dwell": "5h"}, "20 loads for the 8 slots"),
        ({"storage.shift_time": 5}, "no effect"),
        ({"fleet.load_time": None}, "takes no time"),
        ({"demand.orders": [{"time": 0, "type": "retrieve", "sku": "te"}]}, "never stored"),
        ({"demand.orders": [{"time": "3h", "type": "store", "sku": "a"}]}, "after the run"),
    ],
)
def test_likely_slips_are_named(written, overrides, words):
    assert scenarios.load(written()).notes == ()
    assert words in " ".join(scenarios.load(written(), overrides).notes)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace(": ", ":\N{NO-BREAK SPACE}").encode(),
        lambda text: text.replace("count: ", "count:\t").encode(),
        lambda text: text.replace("fleet", "Fleet").replace("load_time", "Load time").encode(),
        lambda text: text.replace("1.5", "1,5").replace("2h", "02:00").encode(),
        lambda text: text.replace("10s", "1e1").replace("1h", "60 min").encode(),
        lambda text: text.replace("  load_time: 10s", "  <<: {load_time: 10s}").encode(),
    ],
)
def test_other_ways_of_typing_give_the_same_scenario(written, change):
    path = written()
    clean = scenarios.load(path).scenario
    path.write_bytes(change(path.read_text()))
    assert scenarios.load(path).scenario == clean


@pytest.mark.parametrize("name", ["007", "no", "1e3", "08:00", "1.10", "2026-01-02"])
def test_names_keep_their_spelling(written, name):
    site = scenarios.load(written("name: tea", f"name: {name}"))
    assert site.scenario.demand.products[0].sku_names == (name,)
