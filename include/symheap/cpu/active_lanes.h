// __activemask(), for which the executor follows each lane through the kernel.
#pragma once

#include "threads.h"

#ifdef SYMHEAP_CPU_FOLLOWING
// The compiler calls this hook in each basic block. It is in assembly, since g++ before 12 cannot be
// told to leave the hook's own blocks alone. It jumps to the executor's function, once there is one.
extern "C" {
__attribute__((weak, used, visibility("hidden"))) void (*symheap_cpu_step)();
}
asm(".pushsection .text\n"
    ".weak __sanitizer_cov_trace_pc\n"
    ".hidden __sanitizer_cov_trace_pc\n"
    ".p2align 4\n"
    "__sanitizer_cov_trace_pc:\n"
#ifdef __x86_64__
    "movq symheap_cpu_step(%rip), %rax; testq %rax, %rax; jz 1f; jmp *%rax\n"
#else
    "adrp x16, symheap_cpu_step; ldr x16, [x16, :lo12:symheap_cpu_step]; cbz x16, 1f; br x16\n"
#endif
    "1: ret\n"
    ".popsection");
#endif

// cpu-device/src/unit.rs finds this in the compiled file, and then has it compiled to be followed.
#define SYMHEAP_CPU_MARK asm(".pushsection .rodata\n.ascii \"symheap: lanes must\", \" be followed\"\n.popsection")
#ifdef SYMHEAP_CPU_FOLLOW_LANES
SYMHEAP_CPU_MARK;
#endif

inline unsigned __activemask(symheap_cpu::SourceLocation location = symheap_cpu::here()) {
    SYMHEAP_CPU_MARK;
    symheap_cpu::Suspension suspension;
    return symheap_cpu::this_block->converge(__builtin_frame_address(0), location);
}

#undef SYMHEAP_CPU_MARK
