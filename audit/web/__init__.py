"""The browser application: thin pages over the same workflow as the command line."""
