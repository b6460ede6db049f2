"""How kernels are compiled, paused and shared between the cores."""
