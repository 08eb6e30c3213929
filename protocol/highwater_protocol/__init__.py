"""What the server and its clients agree on: values, messages, ops and errors. No I/O."""
