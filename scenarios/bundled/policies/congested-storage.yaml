# storage trained on congested, for 14 generations.
storage:
  name: neuron
  weights:
    travel_in: 1.0
    travel_out: 1.203
    displaces: 0.941
    recent_flow: 6.274
    blocked: 1.064
    blocking: 0.563
    fill: -0.046
    incoming: 0.305
  bias: -4.0
dispatch:
  name: assignment
routing:
  name: fastest
