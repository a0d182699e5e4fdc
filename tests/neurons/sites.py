"""Small sites on which the right decision can be worked out by hand."""

import scenarios
import sim
from sim.records import Recording


def corridor(orders, capacity=2, **keys):
    """The dock I, then the locations A, B and C at 10, 20 and 30 m, then the dock O at 40 m."""
    nodes = {"home": {"x": -5, "y": 0, "role": "parking"}, "I": {"x": 0, "y": 0, "role": "inbound"}}
    for x, name in enumerate("ABC", 1):
        nodes[name] = {"x": 10 * x, "y": 0, "role": "storage", "capacity": capacity}
    nodes["O"] = {"x": 40, "y": 0, "role": "outbound"}
    edges = [["home", "I"], ["I", "A"], ["A", "B"], ["B", "C"], ["C", "O"]]
    return {
        "layout": {"nodes": nodes, "edges": edges},
        "fleet": {"count": 1, "speed": 1, "load_time": 5, "unload_time": 5},
        "demand": {"orders": orders},
        **keys,
    }


def stores(skus, gap=200):
    return [{"time": gap * i, "type": "store", "sku": sku} for i, sku in enumerate(skus)]


def racks(duration="2h", **keys):
    """A fast and a slow product in four aisles."""
    rows = ["#I###O###O##", "." * 12, "." * 12, *["S.SS.SS.SS.S"] * 10, "." * 12, "###PPPP#####"]
    products = [
        {"name": "fast", "skus": 2, "rate": "60/h", "dwell": "10min"},
        {"name": "slow", "skus": 4, "rate": "10/h", "dwell": "4h"},
    ]
    return {
        "name": "Racks",
        "duration": duration,
        "layout": {"grid": "\n".join(rows), "cell_size": 2},
        "fleet": {"count": 4, "speed": 1.5, "load_time": 5, "unload_time": 5},
        "demand": {"products": products},
        **keys,
    }


def lanes(orders, **keys):
    """Three lanes of two slots each."""
    layout = {"grid": "#SSS#\n#SSS#\nI...O\n#P###"}
    return corridor(orders, layout=layout, storage={"lanes": "columns", "shift_time": 20}, **keys)


def load(mapping, **policy):
    return scenarios.vary(
        scenarios.from_mapping(mapping), {f"policy.{part}": keys for part, keys in policy.items()}
    )


def simulate(mapping, trace=False, **policy):
    return sim.simulate(load(mapping, **policy), Recording(trace=trace))


def chosen(mapping, **policy):
    """The location of each order."""
    site = load(mapping, **policy)
    return [site.layout.locations[row].name for row in sim.simulate(site).orders.location]


def service_time(records):
    orders = records.orders
    return (orders.done - orders.released)[orders.done > 0].mean()
