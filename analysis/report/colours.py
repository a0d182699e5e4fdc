"""What each colour means, in the charts, the maps, the replay and the clip alike."""

from matplotlib.colors import LinearSegmentedColormap

from analysis.plots import style
from sim.records import TimeUse

STATES = {
    TimeUse.DRIVING_EMPTY: ("Driving empty", style.SKY),
    TimeUse.DRIVING_LOADED: ("Driving loaded", style.BLUE),
    TimeUse.HANDLING: ("Handling", style.GREEN),
    TimeUse.BLOCKED: ("Blocked", style.RED),
    TimeUse.CHARGING: ("Charging", style.PURPLE),
    TimeUse.BROKEN: ("Broken down", style.INK),
    TimeUse.IDLE: ("Idle", "#B4BCC6"),
}

# The name, the fill and the outline.
ROLES = {
    "inbound": ("Inbound dock", "#BFE8DA", "#00755A"),
    "outbound": ("Outbound dock", "#C9DEF5", "#1D5A9E"),
    "station": ("Station", "#E7E3F4", "#5B4B9A"),
    "charger": ("Charger", "#F6DDEB", "#A8487F"),
    "parking": ("Parking", "#F4F6F8", "#A3ACB7"),
}

GROUND, WALL, LANE = "#FFFFFF", "#D9DEE4", "#E6EAEE"
SHELF, OUTLINE, LOAD = "#F3F1EC", "#B79B6B", "#F7C873"

STOCK = LinearSegmentedColormap.from_list("stock", [SHELF, "#DCC49C"])  # quiet, under vehicles
FILL = LinearSegmentedColormap.from_list("fill", ["#F6F0E4", "#E5B45B", "#7A4A12"])
TRAFFIC = LinearSegmentedColormap.from_list("traffic", ["#CFE5F5", "#3D97D1", "#0A2A5E"])
AVAILABILITY = LinearSegmentedColormap.from_list("availability", ["#EEF5F0", "#4DBB98", "#02453A"])
