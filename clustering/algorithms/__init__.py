"""One file per algorithm: its steps, its generator and the kernels that only it uses."""
