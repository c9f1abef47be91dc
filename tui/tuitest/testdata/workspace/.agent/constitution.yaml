hard_constraints:
  - Never give away the place of a nest.
