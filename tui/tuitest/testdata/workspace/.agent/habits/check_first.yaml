name: check_first
prompt: Did I look before I changed it?
enforcement:
  level: should
behavior:
  assert: Read a file before editing it.
