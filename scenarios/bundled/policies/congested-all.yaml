# storage,dispatch,routing trained on congested, for 14 generations.
storage:
  name: neuron
  weights:
    travel_in: 1.0
    travel_out: 0.957
    displaces: 1.027
    recent_flow: 2.378
    blocked: 1.715
    blocking: 0.499
    fill: -0.005
    incoming: 0.178
  bias: -4.0
dispatch:
  name: neuron
  weights:
    drive: 1.0
    wait: 1.007
    trip: 0.185
    lag: 1.595
    slack: 0.5
    keeps: -0.026
    remote: -0.296
    idle_remote: -0.32
    busy: 0.009
routing:
  name: fastest
