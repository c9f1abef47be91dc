name: look_under_the_pot
prompt: Have I found the cause, or just the first thing that was wrong?
enforcement:
  level: should
behavior:
  assert: Keep looking until the explanation covers every symptom.
  logic: What is eating the seedlings is seldom on top. I would know.
