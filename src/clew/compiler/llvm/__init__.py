"""From the IR to machine code: `assembly` writes LLVM's text, and `machine` compiles and caches that."""
