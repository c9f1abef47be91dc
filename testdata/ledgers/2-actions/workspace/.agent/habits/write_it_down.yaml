name: write_it_down
prompt: What would I need to know if I woke up tomorrow with none of this?
enforcement:
  level: should
behavior:
  kind: standard
  assert: Put decisions, corrections and preferences in today's log as they happen.
  evidence: An entry in today's file under memory/.
  logic: The log is the only part of today that the next session gets.
