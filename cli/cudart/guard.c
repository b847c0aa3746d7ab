// Keeps NVIDIA's own CUDA runtime from the driver, and says how to rebuild the program.
//
// A runtime that is linked statically, or is of another major version, cannot be replaced. At its
// first call it opens the driver, which is the moment to speak: before then it does no harm.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct Caller {
    uintptr_t address;
    // The file, if it holds a CUDA runtime. The executable's name is empty.
    const char* runtime;
};

// MPI, UCX and libshmem open the driver too, but only a runtime has the text of its errors.
static int examine(struct dl_phdr_info* object, size_t size, void* data) {
    (void)size;
    static const char text[] = "insufficient for CUDA runtime version";
    struct Caller* caller = data;
    const ElfW(Phdr) *first = object->dlpi_phdr, *end = first + object->dlpi_phnum;
    int is_caller = 0;
    for (const ElfW(Phdr)* it = first; it < end; it++) {
        is_caller |= it->p_type == PT_LOAD && caller->address - (object->dlpi_addr + it->p_vaddr) < it->p_memsz;
    }
    for (const ElfW(Phdr)* it = first; is_caller && it < end && !caller->runtime; it++) {
        const int is_constant = it->p_type == PT_LOAD && (it->p_flags & (PF_R | PF_W)) == PF_R;
        if (is_constant && memmem((void*)(object->dlpi_addr + it->p_vaddr), it->p_filesz, text, sizeof text - 1)) {
            caller->runtime = object->dlpi_name;
        }
    }
    return is_caller;
}

// Returns the name to open in place of `name`.
static __attribute__((noinline)) const char* admit(const char* name, void* return_address) {
    struct Caller caller = {(uintptr_t)return_address, NULL};
    if (name && strstr(name, "libcuda.so")) dl_iterate_phdr(examine, &caller);
    if (!caller.runtime) return name;

    if (strstr(caller.runtime, "libcudart")) {
        fprintf(stderr, "symheap: %s cannot run on the CPU device, which stands in for libcudart.so.13 alone: "
                "build the program with CUDA 13 and `-cudart shared`\n", caller.runtime);
    } else {
        fprintf(stderr, "symheap: %s has the CUDA runtime linked statically, so it cannot run on the CPU device: "
                "link it with nvcc's `-cudart shared`, or set CMAKE_CUDA_RUNTIME_LIBRARY to Shared\n",
                *caller.runtime ? caller.runtime : program_invocation_name);
    }
    // A library may only be asking whether there is a GPU, so it is told that there is no driver.
    if (*caller.runtime) return "/dev/null/libcuda.so.1";
    fflush(stdout);
    _exit(1);
}

typedef void* Open(const char* name, int flags);

// The call must compile to a jump: the loader takes the rpath and $ORIGIN from its return address.
void* dlopen(const char* name, int flags) {
    name = admit(name, __builtin_return_address(0));
    return ((Open*)dlsym(RTLD_NEXT, "dlopen"))(name, flags);
}
