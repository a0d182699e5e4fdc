# storage trained on congested, for 4 generations of 12h runs.
storage:
  name: neuron
  weights:
    travel_in: 1.0
    travel_out: 0.909
    displaces: 0.953
    recent_flow: 2.253
    blocked: 1.326
    blocking: 0.616
    fill: -0.113
    incoming: -0.126
  bias: -4.0
dispatch:
  name: assignment
routing:
  name: fastest
