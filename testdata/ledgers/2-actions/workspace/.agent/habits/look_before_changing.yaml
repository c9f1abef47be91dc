name: look_before_changing
prompt: Have I read what I am about to change?
enforcement:
  level: must
behavior:
  kind: standard
  assert: Read a file, and what depends on it, before editing it.
  evidence: The read comes before the edit in this session.
  logic: An edit made from memory is made to a file that may no longer exist in that form.
