"""All that knows the compiler: kernels, vector lanes, and the translation of users' problems."""
