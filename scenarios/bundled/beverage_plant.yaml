# Three bottling lines, block storage with a chilled zone, and trucks at six doors in two shifts.
#
#   neurohaul size beverage_plant --target 'trucks.on_time>=98%' --target 'water_line.wait_max_s<=270'
#
# The lines make 800 pallets a day, and 24 trucks of 33 take them away.
name: Beverage plant
duration: 24h

layout:
  cell_size: 1.5
  grid: |
    #############################################
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    I...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    #...........................................#
    I...........................................#
    #...........................................#
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    I...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...P
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...#
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...#
    #...SSSSSSSSSSSSSSSSSSSSSSSSSSSS#SSSSSSSS...#
    #...........................................#
    #...........................................#
    #...........................................#
    ########O####O####O####O####O####O####C#C#C##

storage:
  lanes: columns
  levels: 3
  shift_time: 30s
  initial: 50%
  zones:
    chilled: {cells: "r1c33:r20c40", only: [juice], levels: 2}

stations:
  "I*": {buffer: 3}
  "O*": {unload_time: 20s}   # driving into the trailer

fleet:
  count: 6
  speed: 1.7
  loaded_speed: 1.4
  acceleration: 0.5
  turn_time: 2s
  load_time: 15s
  unload_time: 15s
  battery: {capacity_kwh: 10, drive_kw: 2, idle_kw: 0.2, charge_kw: 10}

demand:
  repeat: 24h
  flows:
    - {name: water_line, from: I1, to: storage, sku: [still, sparkling], run: 40, every: 270s}
    - {name: soda_line, from: I2, to: storage, sku: [cola, lemon], run: 40, every: 270s}
    - {name: juice_line, from: I3, to: storage, sku: juice, every: {0h: off, 6h: 6min, 22h: off}}
    - name: trucks
      from: storage
      to: [O1, O2, O3, O4, O5, O6]
      sku: [still, sparkling, cola, lemon, juice]
      batch: 33
      every: {0h: off, 6h: 30min, 14h: 1h, 22h: off}   # booked slots
      due: 45min
