"""The Python interface: a thin layer over the same workflow as the command line."""
