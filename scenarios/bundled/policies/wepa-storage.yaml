# storage trained on wepa, for 7 generations.
storage:
  name: neuron
  weights:
    travel_in: 1.0
    travel_out: 0.519
    displaces: 1.019
    recent_flow: 0.584
    blocked: 0.899
    blocking: 0.853
    lane_depth: 2.765
    opens_lane: 3.64
    oversize: 2.261
    buries: 9.637
    buries_sooner: 0.185
    shifts: 0.674
    fill: -0.33
    incoming: -0.419
  bias: -4.0
dispatch:
  name: assignment
routing:
  name: fastest
