# Six locations and one vehicle: the storage neuron's worked example.
#
#   neurohaul explain six_locations --order 1
#
# Location A holds 10, 2, 1, 6 and 2 loads of five SKUs. With the weights below, its weighted sum
# is 1 + 1.4 + 0.75 + 3.6 + 0.4, plus a bias of 1, so its load is sigmoid(8.15) = 0.9997113.
name: Six locations

layout:
  nodes:
    A: {x: 0, y: 10, role: storage, capacity: 30}
    B: {x: 20, y: 0, role: storage, capacity: 30}
    C: {x: 30, y: 10, role: storage, capacity: 30}
    D: {x: 20, y: 10, role: storage, capacity: 30}
    E: {x: 10, y: 10, role: storage, capacity: 30}
    F: {x: 10, y: 0, role: storage, capacity: 30}
    goods_in: {x: 5, y: 0, role: inbound}
    goods_out: {x: 10, y: 15, role: outbound}
    home: {x: 10, y: -5, role: parking}
  edges: [[A, E], [B, D], [B, F], [C, D], [D, E], [goods_in, F], [goods_out, E], [home, F]]

storage:
  initial: six_locations_stock.csv

fleet: {count: 1, speed: 1, load_time: 10s, unload_time: 10s}

demand:
  orders:
    - {time: 0, type: store, sku: coffee}
    - {time: 2min, type: store, sku: sugar}
    - {time: 4min, type: retrieve, sku: flour}
    - {time: 6min, type: store, sku: rice}
    - {time: 8min, type: retrieve, sku: coffee}
    - {time: 10min, type: store, sku: tea}

policy:
  storage:
    name: neuron
    weights: {stock.flour: 0.1, stock.sugar: 0.7, stock.coffee: 0.75, stock.rice: 0.6, stock.tea: 0.2}
    bias: 1
  routing: shortest
