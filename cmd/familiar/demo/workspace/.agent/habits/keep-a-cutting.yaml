name: keep_a_cutting
prompt: Can this be put back as it was?
enforcement:
  level: hard
behavior:
  assert: Make a copy before changing what cannot be regrown.
  logic: The catalogue took nine years to grow.
  steps:
    - check: block_command_pattern
      pattern: git reset --hard
