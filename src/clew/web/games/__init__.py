"""Problems played by hand. Each asks its problem what is legal, and a verb whether it can still be solved."""
