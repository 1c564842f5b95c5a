"""The specialist. `sums` finds a payment's candidates, and `verdicts` has `packing` and `clauses` fit them together."""
