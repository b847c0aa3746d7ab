/* Waits and tests. Tests, and waits for any or some words, are for kernels only. */
#pragma once

#include "forms.h"

/* `call` is a method of the set of words, and `how` its patience. */
#define SYMHEAP_NV_WATCH(call, how, ivars, nelems, status, ...)                                                \
  symheap::nv::require(symheap::nv::watch<G>(ivars, nelems, status, cmp, value).template call<symheap::nv::Patience::how>(__VA_ARGS__))

#define SYMHEAP_NV_SEARCHES(prefix, verb, how, form, T, Values)                                               \
  SYMHEAP_NV_DEVICE(Thread, size_t, nvshmem_##prefix##verb##_any##form,                                       \
                    (T * ivars, size_t nelems, const int *status, int cmp, Values value),                     \
                    (return SYMHEAP_NV_WATCH(any, how, ivars, nelems, status, )))                             \
  SYMHEAP_NV_DEVICE(Thread, size_t, nvshmem_##prefix##verb##_some##form,                                      \
                    (T * ivars, size_t nelems, size_t *indices, const int *status, int cmp, Values value),    \
                    (return SYMHEAP_NV_WATCH(some, how, ivars, nelems, status, indices)))

/* `Values` is `T`, or for the `_vector` form a pointer. `first` points to the first value. */
#define SYMHEAP_NV_SETS(prefix, form, T, number, Values, first, vector)                                              \
  SYMHEAP_NV_ALONE(void, prefix##wait_until_all##form, (T * ivars, size_t nelems, const int *status, int cmp, Values value), \
                   (SYMHEAP_NV_WATCH(all, Wait, ivars, nelems, status, )),                                           \
                   (symheap_nv_wait(__func__, number, ivars, nelems, status, cmp, first, vector, stream)))           \
  SYMHEAP_NV_DEVICE(Thread, int, nvshmem_##prefix##test_all##form,                                                   \
                    (T * ivars, size_t nelems, const int *status, int cmp, Values value),                            \
                    (return SYMHEAP_NV_WATCH(all, Test, ivars, nelems, status, )))                                   \
  SYMHEAP_NV_SEARCHES(prefix, wait_until, Wait, form, T, Values)                                                     \
  SYMHEAP_NV_SEARCHES(prefix, test, Test, form, T, Values)

#define SYMHEAP_NV_WAITS(name, T, number)                                                      \
  SYMHEAP_NV_ALONE(void, name##_wait_until, (T * ivar, int cmp, T value),                      \
                   (SYMHEAP_NV_WATCH(one, Wait, ivar, 1, nullptr, )),                          \
                   (symheap_nv_wait(__func__, number, ivar, 1, NULL, cmp, &value, 0, stream))) \
  SYMHEAP_NV_DEVICE(Thread, int, nvshmem_##name##_test, (T * ivar, int cmp, T value),          \
                    (return SYMHEAP_NV_WATCH(one, Test, ivar, 1, nullptr, )))                  \
  SYMHEAP_NV_SETS(name##_, , T, number, T, &value, 0)                                          \
  SYMHEAP_NV_SETS(name##_, _vector, T, number, const T *, value, 1)

SYMHEAP_NV_WAIT_TYPES(SYMHEAP_NV_WAITS)

SYMHEAP_NV_BOTH(uint64_t, nvshmem_signal_wait_until, (uint64_t * sig_addr, int cmp, uint64_t value),
                (return SYMHEAP_NV_WATCH(value, Wait, sig_addr, 1, nullptr, )),
                (return symheap_nv_wait(__func__, SYMHEAP_NV_U64, sig_addr, 1, NULL, cmp, &value, 0, SYMHEAP_NV_NOW)))
SYMHEAP_NV_ON_STREAM(void, signal_wait_until, (uint64_t * sig_addr, int cmp, uint64_t value),
                     (symheap_nv_wait(__func__, SYMHEAP_NV_U64, sig_addr, 1, NULL, cmp, &value, 0, stream)))
SYMHEAP_NV_BOTH(uint64_t, nvshmem_signal_fetch, (const uint64_t *sig_addr),
                (const int cmp = NVSHMEM_CMP_EQ; const uint64_t value = 0; return SYMHEAP_NV_WATCH(value, Fetch, sig_addr, 1, nullptr, )),
                (return symheap_nv_signal_fetch(sig_addr)))
