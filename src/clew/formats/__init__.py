"""Files to plain data: text decoding, tables, graphs and boards."""
