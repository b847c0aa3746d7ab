// The kernels that are optimised. A file that asks for active lanes is not.
#include "language.cuh"
#include "spins.cuh"
