name: label_things
prompt: Could Mara find it?
