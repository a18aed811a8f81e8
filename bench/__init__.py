"""Measurements beside peers: speed, accuracy and agreement. The Makefile's tasks run them."""

import os

# Every contestant gets one core. These must be set before NumPy loads.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
os.environ.update(RAYON_NUM_THREADS="1")  # maxsim-cpu
