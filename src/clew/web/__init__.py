"""The playground: a page that draws, and a server that asks the problems. Neither holds a rule or a search."""
