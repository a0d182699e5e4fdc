"""The replay in a real browser, against the run's own CSV files."""

import csv
import io

import numpy as np
from matplotlib.colors import to_hex
from PIL import Image

import analysis
from analysis.report import colours
from analysis.report.replay.scene import build_scene
from sim.records import TimeUse
from tests.report import sites

HOUR_MS = 3_600_000
TIMES = [600, 2999.9, 1234.5, 733.25, 3000, 2100, 600.4]  # back as well as forward


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def where_moves_csv_puts(folder, time):
    places = {p["name"]: np.array([p["x"], p["y"]], float) for p in rows(folder / "places.csv")}
    found = {}
    for move in sorted(rows(folder / "moves.csv"), key=lambda move: float(move["depart_s"])):
        depart, arrive = float(move["depart_s"]), float(move["arrive_s"])
        start, end = places[move["from"]], places[move["to"]]
        found.setdefault(int(move["vehicle"]), start)
        if depart <= time:
            share = min((time - depart) / (arrive - depart), 1)
            found[int(move["vehicle"])] = start + (end - start) * share
    return np.array([found[vehicle] for vehicle in sorted(found)])


def slide_to(page, time):
    page.locator("#time").evaluate(
        "(slider, time) => { slider.value = time; slider.dispatchEvent(new Event('input')) }", time
    )
    return page.evaluate("replay.scene.vehicles")


def on_canvas(page, point):
    return page.evaluate("([x, y]) => replay.view.camera.toScreen(x, y)", list(point))


def test_after_a_seek_vehicles_stand_where_moves_csv_puts_them(busy, visit):
    _, folder = busy
    page = visit(folder)
    for time in TIMES:
        shown = [(vehicle["x"], vehicle["y"]) for vehicle in slide_to(page, time)]
        np.testing.assert_allclose(shown, where_moves_csv_puts(folder, time), atol=0.005)


def test_vehicles_are_painted_there_in_the_colour_of_their_state(busy, visit):
    _, folder = busy
    page = visit(folder)
    for time in TIMES[2:4]:
        vehicles = slide_to(page, time)
        picture = Image.open(io.BytesIO(page.locator("#floor").screenshot())).convert("RGB")
        for vehicle, point in zip(vehicles, where_moves_csv_puts(folder, time), strict=True):
            pixel = picture.getpixel(tuple(map(round, on_canvas(page, point))))
            colour = colours.LOAD if vehicle["loaded"] else colours.STATES[vehicle["state"]][1]
            assert to_hex(np.array(pixel) / 255) == colour.lower()


def test_stock_is_that_of_locations_csv(busy, visit):
    _, folder = busy
    page, stock = visit(folder), {}
    for row in rows(folder / "locations.csv"):
        stock.setdefault(float(row["time_s"]), []).append(int(row["stock"]))
    times = [time for time in stock if 600 <= time <= 3000][::-25]
    assert len({tuple(stock[time]) for time in times}) > 3
    for time in times:
        slide_to(page, time)
        assert page.evaluate("[...replay.scene.stock.loads]") == stock[time]


def test_a_click_shows_a_vehicles_order_and_route(busy, visit):
    _, folder = busy
    page = visit(folder)
    order = next(
        order
        for order in rows(folder / "orders.csv")
        if order["type"] == "store" and float(order["picked_s"]) > 900
    )
    time, vehicle = float(order["picked_s"]) + 0.5, int(order["vehicle"]) - 1
    slide_to(page, time)
    x, y = on_canvas(page, where_moves_csv_puts(folder, time)[vehicle])
    page.locator("#floor").click(position={"x": x, "y": y})
    details = page.locator("#details dd").all_inner_texts()
    assert {f"{order['id']}, store", sites.SKU, order["destination"]} <= set(details)
    route = page.evaluate("(vehicle) => replay.scene.route(vehicle)", vehicle)
    goal = where_moves_csv_puts(folder, float(order["done_s"]))[vehicle]
    np.testing.assert_allclose(route["ahead"][-1], goal)


def test_the_keyboard_does_everything(busy, visit):
    page = visit(busy[1])
    page.locator("#floor").focus()

    def after(*keys, read="replay.scene.time"):
        for key in keys:
            page.keyboard.press(key)
        return page.evaluate(read)

    assert after("End") == 3000
    assert after("Home", "ArrowRight", "ArrowRight", "ArrowLeft") == 610
    assert after("]", "ArrowRight") == 640
    assert page.inner_text("#clock") == "00:10:40"
    assert after("+", read="replay.view.camera.zoom") == 1.5
    middle = page.evaluate("replay.view.camera.x")
    assert after("Shift+ArrowRight", read="replay.view.camera.x") > middle
    assert after("0", read="replay.view.camera.zoom") == 1
    assert after("n", "n", "n", "p", read="vehicle.selectedOptions[0].text") == "Vehicle 2"
    after("Space")
    page.wait_for_function("replay.scene.time > 645")
    paused = after("Space")
    page.evaluate(
        "new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))"
    )
    assert after() == paused


def test_the_slider_reads_the_throughput_under_it(busy, visit):
    _, folder = busy
    page = visit(folder)
    slide_to(page, 1500.5)
    edges = page.evaluate("replay.scene.data.rates.time")
    step = np.searchsorted(edges, 1500.5)
    start, end = edges[step - 1 : step + 1]
    done = [float(order["done_s"] or "nan") for order in rows(folder / "orders.csv")]
    hourly = sum(start <= time < end for time in done) / (end - start) * 3600
    assert page.inner_text("#finished") == str(round(hourly))


def test_the_states_add_up_to_the_fleets_time():
    # Racks, since the figures count the way into a lane as driving and the replay as handling.
    overrides = {"warmup": 0, "storage.lanes": "none", "storage.levels": 4}
    records = analysis.run(sites.busy(), overrides).records
    spent = np.array(
        [
            np.bincount(
                spells.state, np.diff(spells.start.clip(max=HOUR_MS), append=HOUR_MS), len(TimeUse)
            )
            / 1000
            for spells in build_scene(records, records.replay).spells
        ]
    )
    assert spent.sum(axis=0).all()
    # A turn that the end of the run cuts short, of up to 4 s, belongs to no move.
    np.testing.assert_allclose(spent, records.time_use, atol=4.1)
