"""Random kernels that gather in loops, spelled in every way that old programs do."""
