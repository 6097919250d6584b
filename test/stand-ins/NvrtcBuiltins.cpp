// The stand-in NVRTC needs nothing of its built-ins library but that it opens.
