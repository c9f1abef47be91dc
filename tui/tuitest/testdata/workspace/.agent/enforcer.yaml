hold_every_n_calls: 5
deny:
  - rm *notes/*
ask:
  - git push
