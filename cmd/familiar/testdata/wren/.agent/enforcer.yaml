hold_every_n_calls: 5
ask:
  - git push
