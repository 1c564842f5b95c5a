"""Graph search on keys packed into machine words. Importing any module here imports Numba.

The kernels are the same for every problem. They reach the user's methods through an *expander*, a C function that
turns the rows of parents into *entries*: `[tag, row of the child's key]` for each promising child, where the tag is
`parent << 32 | place << 1 | is a solution`.
"""
