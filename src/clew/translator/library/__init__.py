"""The functions and methods of the allow-list: `natives` write their code directly, and `prelude` is plain Python."""
