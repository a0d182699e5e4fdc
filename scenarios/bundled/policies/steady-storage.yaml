# storage trained on steady, for 3 generations of 12h runs.
storage:
  name: neuron
  weights:
    travel_in: 1.0
    travel_out: 0.681
    displaces: 0.855
    recent_flow: 0.831
    blocked: 0.662
    blocking: 0.698
    fill: -0.05
    incoming: 0.011
  bias: -4.0
dispatch:
  name: assignment
routing:
  name: fastest
