# storage trained on steady, for 14 generations.
storage:
  name: neuron
  weights:
    travel_in: 1.0
    travel_out: 0.642
    displaces: 0.885
    recent_flow: 1.188
    blocked: 1.14
    blocking: 0.404
    fill: 0.01
    incoming: 0.185
  bias: -4.0
dispatch:
  name: assignment
routing:
  name: fastest
