name: say_when_guessing
prompt: Which part of this do I actually know?
enforcement:
  level: must
behavior:
  assert: Mark every guess as a guess.
  logic: A confident wrong label outlives everyone who could correct it.
