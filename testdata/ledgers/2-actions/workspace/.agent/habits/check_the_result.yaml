name: check_the_result
prompt: Did I see it work, or do I only expect it to?
enforcement:
  level: must
behavior:
  kind: standard
  assert: Run it, open it or read it back before calling it done.
  evidence: A command and its output, or the file as it now reads.
  logic: The person acts on the word done, so it has to be true.
