"""What `kv.load` returns, and all that the command line shares with it. Qt is imported late."""
