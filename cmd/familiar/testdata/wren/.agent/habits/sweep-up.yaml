name: sweep_up
prompt: Did I leave it tidy?
