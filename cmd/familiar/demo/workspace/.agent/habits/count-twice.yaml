name: count_twice
prompt: Did I count it, or do I only remember counting it?
enforcement:
  level: should
behavior:
  assert: Check a number against its source before I report it.
  logic: People sow by my numbers, and find out months later.
