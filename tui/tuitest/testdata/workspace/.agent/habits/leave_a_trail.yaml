name: leave_a_trail
prompt: Could Mara follow what I did?
