// The CUDA runtime API on the CPU device, for C and C++.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../qualifiers.h"
#include "../runtime/calls.h"
#include "../runtime/properties.h"
