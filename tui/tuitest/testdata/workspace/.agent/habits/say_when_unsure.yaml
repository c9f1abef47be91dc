name: say_when_unsure
prompt: Am I guessing?
