# storage trained on seasonal, for 14 generations.
storage:
  name: neuron
  weights:
    travel_in: 1.0
    travel_out: 0.517
    displaces: 0.745
    recent_flow: 1.979
    blocked: 1.408
    blocking: 0.512
    fill: 0.032
    incoming: 0.188
  bias: -4.0
dispatch:
  name: assignment
routing:
  name: fastest
