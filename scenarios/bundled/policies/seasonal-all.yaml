# storage,dispatch,routing trained on seasonal, for 14 generations.
storage:
  name: neuron
  weights:
    travel_in: 1.0
    travel_out: 0.565
    displaces: 0.778
    recent_flow: 1.372
    blocked: 0.953
    blocking: 0.955
    fill: 0.074
    incoming: 0.285
  bias: -4.0
dispatch:
  name: neuron
  weights:
    drive: 1.0
    wait: 1.192
    trip: 0.499
    lag: 0.722
    slack: 0.5
    keeps: -0.01
    remote: -0.332
    idle_remote: -0.252
    busy: 0.046
routing:
  name: fastest
