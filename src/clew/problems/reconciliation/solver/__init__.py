"""The specialist. `sums` finds one payment's candidates, `packing` fits them together, and `verdicts` asks it."""
