"""From IR to IR, each pass with one job. `pipeline` puts them in order."""
