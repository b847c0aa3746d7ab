// The CUDA language for a host compiler. The CPU device includes this before a kernel's source.
#pragma once

#define SYMHEAP_CPU_DEVICE 1

// These come first, since they use some of the qualifiers' names as attributes.
#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "qualifiers.h"

#include "active_lanes.h"
#include "atomics.h"
#include "intrinsics.h"
#include "launch.h"
#include "threads.h"
#include "vectors.h"
#include "warp.h"

// Tells whoever reads the preprocessor's output which compiler's flags to give.
#ifdef __clang__
struct SymheapPreprocessedByClang;
#endif
