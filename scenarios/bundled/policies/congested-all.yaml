# storage,dispatch,routing trained on congested, for 4 generations of 12h runs.
storage:
  name: neuron
  weights:
    travel_in: 1.0
    travel_out: 0.931
    displaces: 0.945
    recent_flow: 2.441
    blocked: 1.222
    blocking: 0.719
    fill: -0.092
    incoming: -0.131
  bias: -4.0
dispatch:
  name: assignment
routing:
  name: fastest
