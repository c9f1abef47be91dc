name: write_kindly
prompt: Would I like to get this letter in a bad week?
enforcement:
  level: reminder
behavior:
  assert: Assume a late return has a reason.
  logic: The library lends seed, but it runs on goodwill.
