name: keep_secrets_close
prompt: Could this put a key or a private fact where others can read it?
enforcement:
  level: must
behavior:
  kind: standard
  assert: Refer to a secret by its name or its place, never by its value.
  evidence: No credential in a command, a log or a message.
  logic: What has been written down elsewhere cannot be called back.
