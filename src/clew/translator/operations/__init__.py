"""What Python does to each kind of value, as code written into a `Flow`. Nothing here knows any syntax."""
