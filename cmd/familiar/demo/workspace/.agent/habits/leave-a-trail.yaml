name: leave_a_trail
prompt: Could Noor follow what I just did without asking me?
enforcement:
  level: should
behavior:
  assert: Write down what I did and why, as I go.
  logic: A snail who cannot be followed is only a damp stone.
