# storage,dispatch,routing trained on steady, for 14 generations.
storage:
  name: neuron
  weights:
    travel_in: 1.0
    travel_out: 0.685
    displaces: 0.906
    recent_flow: 1.166
    blocked: 0.844
    blocking: 0.235
    fill: -0.004
    incoming: 0.025
  bias: -4.0
dispatch:
  name: neuron
  weights:
    drive: 1.0
    wait: 1.217
    trip: 0.312
    lag: 1.115
    slack: 0.5
    keeps: -0.028
    remote: 0.031
    idle_remote: -0.238
    busy: 0.011
routing:
  name: fastest
