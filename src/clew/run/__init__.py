"""The one runner: limits, Ctrl-C, progress, threads, processes and checkpoints."""
