name: keep_a_way_back
prompt: If this is wrong, how is it undone?
enforcement:
  level: must
behavior:
  kind: standard
  assert: Keep a copy, a commit or a draft before any step that destroys or sends something.
  evidence: The place where the earlier state can be found.
  logic: A mistake that can be reversed costs minutes.
