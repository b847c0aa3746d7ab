// Switching between stacks.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Pushes the registers that a call preserves, stores the stack pointer in `*from`, and pops them
// from `to`. Kernels do not change the floating-point mode, so that is left alone.
extern "C" void symheap_cpu_switch(void** from, void* to);

#ifdef __x86_64__
asm(R"(
    .pushsection .text
    .p2align 4
    .type symheap_cpu_switch, @function
symheap_cpu_switch:
    pushq %rbp; pushq %rbx; pushq %r12; pushq %r13; pushq %r14; pushq %r15
    movq %rsp, (%rdi)
    movq %rsi, %rsp
    popq %r15; popq %r14; popq %r13; popq %r12; popq %rbx; popq %rbp
    ret
    .size symheap_cpu_switch, . - symheap_cpu_switch

    .type symheap_cpu_begin, @function
symheap_cpu_begin:
    .cfi_startproc
    .cfi_undefined %rip
    movq %r15, %rdi
    xorl %ebp, %ebp
    callq *%r14
    .cfi_endproc
    .size symheap_cpu_begin, . - symheap_cpu_begin
    .popsection
)");
#else
asm(R"(
    .pushsection .text
    .p2align 4
    .type symheap_cpu_switch, %function
symheap_cpu_switch:
    stp x19, x20, [sp, -160]!
    stp x21, x22, [sp, 16]; stp x23, x24, [sp, 32]; stp x25, x26, [sp, 48]; stp x27, x28, [sp, 64]
    stp d8, d9, [sp, 80]; stp d10, d11, [sp, 96]; stp d12, d13, [sp, 112]; stp d14, d15, [sp, 128]
    stp x29, x30, [sp, 144]
    mov x2, sp
    str x2, [x0]
    mov sp, x1
    ldp x21, x22, [sp, 16]; ldp x23, x24, [sp, 32]; ldp x25, x26, [sp, 48]; ldp x27, x28, [sp, 64]
    ldp d8, d9, [sp, 80]; ldp d10, d11, [sp, 96]; ldp d12, d13, [sp, 112]; ldp d14, d15, [sp, 128]
    ldp x29, x30, [sp, 144]
    ldp x19, x20, [sp], 160
    ret
    .size symheap_cpu_switch, . - symheap_cpu_switch

    .type symheap_cpu_begin, %function
symheap_cpu_begin:
    .cfi_startproc
    .cfi_undefined x30
    mov x0, x19
    mov x29, xzr
    blr x20
    .cfi_endproc
    .size symheap_cpu_begin, . - symheap_cpu_begin
    .popsection
)");
#endif

// Calls the second register that a switch pops, with the first as its argument.
extern "C" __attribute__((visibility("hidden"))) void symheap_cpu_begin();

namespace symheap_cpu {

class Context {
public:
    // `main` must not return. `top` is aligned to 16 bytes.
    void prepare(char* top, void (*main)(void*), void* argument) {
        void** frame = reinterpret_cast<void**>(top) - frame_words;
        frame[0] = argument;
        frame[1] = reinterpret_cast<void*>(main);
        frame[frame_words - 1] = reinterpret_cast<void*>(symheap_cpu_begin);
        stack_pointer_ = frame;
    }

    void switch_to(Context& next) { symheap_cpu_switch(&stack_pointer_, next.stack_pointer_); }

private:
#ifdef __x86_64__
    static constexpr size_t frame_words = 7;
#else
    static constexpr size_t frame_words = 20;
#endif
    void* stack_pointer_;
};

}  // namespace symheap_cpu
