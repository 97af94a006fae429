"""Optional search by meaning. Only `worker` imports the model libraries, and it runs in a process of its own."""
