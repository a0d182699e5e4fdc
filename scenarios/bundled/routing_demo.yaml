# Busy two-way traffic on a floor with loops, where the shortest way is not the fastest.
#
#   neurohaul compare routing_demo --vary policy.routing=shortest,fastest
#
# Every shortest path between the two halls takes the single lane in the middle.
name: Two halls, three passages
duration: 4h
warmup: 5min

layout:
  cell_size: 1.5
  grid: |
    #PPPP##############PPPP#
    #......................#
    #....##############....#
    I....##############....O
    #......................#
    O....##############....I
    #....##############....#
    #......................#
    #PPPP##############PPPP#

fleet: {count: 8, speed: 1.5, load_time: 8s, unload_time: 8s}

demand:
  flows:
    - {name: eastbound, from: I1, to: O1, rate: 115/h}
    - {name: westbound, from: I2, to: O2, rate: 115/h}
