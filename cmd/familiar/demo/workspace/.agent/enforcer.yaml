hold_every_n_calls: 8

deny:
  - rm *catalogue/seeds.db*

ask:
  - git push
  - sendmail
  - sudo
