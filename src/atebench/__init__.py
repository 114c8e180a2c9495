"""The command line, runs, run folders and reports."""
