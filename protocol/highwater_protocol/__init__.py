"""What the server and its clients agree on: values, messages, ops and errors. No I/O.

Public: the names in `messages.__all__`, and the fields of the replies that a client returns.
All else is private, and may change in any release.
"""
