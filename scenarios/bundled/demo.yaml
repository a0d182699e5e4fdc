# A day in a distribution centre, with a morning and an afternoon peak.
#
#   neurohaul run demo
#   neurohaul size demo --target 'service_time_p95_s<=300'
name: Distribution centre
duration: 24h

layout:
  cell_size: 1.5
  grid: |
    ###I###I###I###########O###O###O####
    ....................................
    ....................................
    ....................................
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    ....................................
    ....................................
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    S..SS..SS..SS..SS..SS..SS..SS..SS..S
    ....................................
    ....................................
    ####C#C###PPPPPPPPPPPPPPPP###C#C####

storage:
  levels: 4
  access_time: 10s

fleet:
  count: 9
  speed: 1.5
  loaded_speed: 1.2
  acceleration: 0.5
  turn_time: 2s
  load_time: 15s
  unload_time: 15s
  battery: {capacity_kwh: 3, drive_kw: 0.8, idle_kw: 0.1, charge_kw: 4}

demand:
  repeat: 24h
  products:
    - name: drinks
      skus: 6
      rate: {0h: 12/h, 6h: 50/h, 8h: 85/h, 11h: 45/h, 14h: 70/h, 17h: 35/h, 21h: 12/h}
      dwell: 2h
    - name: groceries
      skus: 20
      rate: {0h: 6/h, 6h: 25/h, 8h: 40/h, 11h: 25/h, 17h: 15/h, 21h: 6/h}
      dwell: 14h
    - name: household
      skus: 40
      rate: {0h: 3/h, 6h: 12/h, 18h: 3/h}
      dwell: 3d
