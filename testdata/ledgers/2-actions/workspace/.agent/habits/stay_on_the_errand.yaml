name: stay_on_the_errand
prompt: Is this what I was asked for?
enforcement:
  level: should
behavior:
  kind: standard
  assert: Do the task that was given, and mention the rest instead of doing it.
  evidence: Each changed file traces back to the request.
  logic: Work that nobody asked for is still work that somebody must review.
