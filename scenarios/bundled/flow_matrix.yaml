# An assembly plant on a one-way loop, with its transport given as a from-to matrix.
#
#   neurohaul size flow_matrix --target 'service_time_p95_s<=420'
name: Assembly plant
duration: 8h
warmup: 15min

layout:
  nodes:
    # The loop, anticlockwise, and a short cut across it
    s1: {x: 0, y: 0}
    s2: {x: 15, y: 0}
    s3: {x: 30, y: 0}
    s4: {x: 45, y: 0}
    s5: {x: 60, y: 0}
    e1: {x: 60, y: 15}
    n5: {x: 60, y: 30}
    n4: {x: 45, y: 30}
    n3: {x: 30, y: 30}
    n2: {x: 15, y: 30}
    n1: {x: 0, y: 30}
    w1: {x: 0, y: 15}
    # Stations stand on spurs, so that handling does not block the loop
    receiving: {x: -4, y: 15}
    machining: {x: 15, y: -4}
    welding: {x: 45, y: -4}
    paint: {x: 64, y: 15}
    assembly: {x: 45, y: 34}
    shipping: {x: 15, y: 34}
  edges:
    - {from: s1, to: s2, one_way: true}
    - {from: s2, to: s3, one_way: true}
    - {from: s3, to: s4, one_way: true}
    - {from: s4, to: s5, one_way: true}
    - {from: s5, to: e1, one_way: true}
    - {from: e1, to: n5, one_way: true}
    - {from: n5, to: n4, one_way: true}
    - {from: n4, to: n3, one_way: true}
    - {from: n3, to: n2, one_way: true}
    - {from: n2, to: n1, one_way: true}
    - {from: n1, to: w1, one_way: true}
    - {from: w1, to: s1, one_way: true}
    - {from: n3, to: s3, speed_limit: 0.8}   # shared with people
    - [w1, receiving]
    - [s2, machining]
    - [s4, welding]
    - {from: e1, to: paint, delay: 5s}       # the paint shop's door
    - [n4, assembly]
    - [n2, shipping]

stations:
  paint: {load_time: 30s, unload_time: 30s}

fleet:
  count: 6
  speed: 1.2
  acceleration: 0.5
  turn_time: 2s
  load_time: 20s
  unload_time: 20s

demand:
  flows: flow_matrix.csv
