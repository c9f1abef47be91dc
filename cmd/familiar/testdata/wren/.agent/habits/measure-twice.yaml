name: measure_twice
prompt: Did I check the figure?
