# A small warehouse to start from. It runs as it is:
#
#   neurohaul check THIS_FILE     says what was read
#   neurohaul run THIS_FILE       simulates it
#   neurohaul size THIS_FILE --target 'service_time_p95_s<=300'     finds the fleet that it needs
#
# Lengths are in metres. Times are written as 90s, 5min, 2h or 3d, and rates as 120/h.
# To start from your own files instead: neurohaul new --layout FILE --orders FILE

name: My warehouse
seed: 1                # the same seed gives the same run
duration: 24h
warmup: 2h             # figures cover the time after this

layout:
  cell_size: 1.5
  # .  floor          #  wall           S  storage     > < ^ v  one-way floor
  # I  inbound dock   O  outbound dock  P  parking     C  charger
  # Docks are I1, I2, O1, ... in reading order, and any cell is r{row}c{column}, from r0c0.
  grid: |
    ##I##I########O##O##
    #..................#
    #..................#
    #..SSSSSS..SSSSSS..#
    #..SSSSSS..SSSSSS..#
    #..................#
    #..SSSSSS..SSSSSS..#
    #..SSSSSS..SSSSSS..#
    #..................#
    ###PPPPPPPP####CC###

storage:
  levels: 4            # slots in each storage cell
  # access_time: 10s   # added to every visit, as for lifting
  # initial: stock.csv # columns sku and quantity; left out, the products' usual stock

fleet:
  count: 4
  speed: 1.5           # metres a second
  load_time: 15s
  unload_time: 15s
  # An effect that is left out is not modelled, and the fleet looks better than it is.
  acceleration: 0.5
  turn_time: 2s        # for each 90 degrees
  # battery: {capacity_kwh: 2, drive_kw: 0.6, idle_kw: 0.05, charge_kw: 3}
  # breakdowns: {every: 40h, repair: 10min}

demand:
  products:            # loads arrive at random, stay for about `dwell`, and leave
    - {name: fast, skus: 3, rate: 30/h, dwell: 1h}
    - {name: slow, skus: 10, rate: 10/h, dwell: 8h}
  # flows:             # steady streams between stations
  #   - {name: empties, from: O1, to: I1, rate: 5/h}
  # log: orders.csv    # real orders, with the columns time, type, sku and dock

policy:                # `neurohaul list` names the others
  storage: neuron
  dispatch: assignment
  routing: fastest
