/* Has a program that was built with kernels check, when it is loaded, that they suit the library. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* Ends the process unless `stamp` is the library's. Weak, since a program in Rust has no libshmem. */
__attribute__((weak)) void symheap_check_stamp(unsigned long long stamp);

#ifdef __cplusplus
}

__attribute__((constructor)) static void symheap_check_this_unit() {
  if (symheap_check_stamp) symheap_check_stamp(symheap::detail::SYMHEAP_STAMP);
}
#endif
