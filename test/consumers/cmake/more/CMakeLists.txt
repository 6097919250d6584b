# Adds to a target of another directory.
brook_target_sources(kernels ../../src/total.br)
