/* Generated from capi/table by scripts/regenerate. Do not edit. */

#ifdef __cplusplus
extern "C" {
#endif

SYMHEAP_API int shmemx_get_uniqueid(shmemx_uniqueid_t * /*id*/);
SYMHEAP_API int shmemx_init_uniqueid(const shmemx_uniqueid_t * /*id*/, int /*my_pe*/, int /*n_pes*/);
SYMHEAP_API int shmemx_init_allgather(int /*my_pe*/, int /*n_pes*/, shmemx_allgather_t /*allgather*/, void * /*arg*/);
SYMHEAP_API void *shmemx_device_malloc(size_t /*size*/);
SYMHEAP_API void *shmemx_device_calloc(size_t /*count*/, size_t /*size*/);
SYMHEAP_API void *shmemx_device_align(size_t /*alignment*/, size_t /*size*/);
SYMHEAP_API int shmemx_buffer_register(void * /*buffer*/, size_t /*size*/);
SYMHEAP_API void shmemx_buffer_unregister(void * /*buffer*/);
SYMHEAP_API void shmemx_query_counters(shmemx_counters_t * /*counters*/);
SYMHEAP_API void *shmemx_kernel_handle(void);
SYMHEAP_API int shmemx_team_kernel_id(shmem_team_t /*team*/);
SYMHEAP_API int shmemx_team_barrier(shmem_team_t /*team*/);
SYMHEAP_API int shmemx_team_sync_nb(shmem_team_t /*team*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_team_barrier_nb(shmem_team_t /*team*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_barrier_all_nb(shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_req_test(shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_req_wait(shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_broadcast_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_broadcast_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_broadcast_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_broadcast_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_broadcast_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_broadcast_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_broadcast_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_broadcast_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_broadcast_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_broadcast_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_broadcast_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_broadcast_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_broadcast_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_broadcast_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_broadcast_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_broadcast_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_broadcast_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_broadcast_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_broadcast_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_broadcast_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_broadcast_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_broadcast_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_broadcast_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_broadcast_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_broadcastmem_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nelems*/, int /*PE_root*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_collect_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_collect_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_collect_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_collect_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_collect_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_collect_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_collect_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_collect_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_collect_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_collect_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_collect_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_collect_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_collect_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_collect_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_collect_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_collect_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_collect_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_collect_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_collect_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_collect_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_collect_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_collect_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_collect_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_collect_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_collectmem_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_fcollect_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_fcollect_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_fcollect_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_fcollect_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_fcollect_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_fcollect_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_fcollect_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_fcollect_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_fcollect_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_fcollect_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_fcollect_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_fcollect_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_fcollect_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_fcollect_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_fcollect_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_fcollect_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_fcollect_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_fcollect_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_fcollect_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_fcollect_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_fcollect_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_fcollect_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_fcollect_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_fcollect_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_fcollectmem_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_alltoall_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_alltoall_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_alltoall_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_alltoall_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_alltoall_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_alltoall_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_alltoall_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_alltoall_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_alltoall_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_alltoall_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_alltoall_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_alltoall_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_alltoall_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_alltoall_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_alltoall_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_alltoall_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_alltoall_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_alltoall_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_alltoall_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_alltoall_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_alltoall_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_alltoall_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_alltoall_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_alltoall_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_alltoallmem_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_alltoalls_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_alltoalls_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_alltoalls_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_alltoalls_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_alltoalls_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_alltoalls_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_alltoalls_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_alltoalls_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_alltoalls_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_alltoalls_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_alltoalls_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_alltoalls_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_alltoalls_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_alltoalls_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_alltoalls_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_alltoalls_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_alltoalls_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_alltoalls_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_alltoalls_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_alltoalls_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_alltoalls_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_alltoalls_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_alltoalls_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_alltoalls_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_alltoallsmem_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, ptrdiff_t /*dst*/, ptrdiff_t /*sst*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_alltoallv(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_double_alltoallv(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_longdouble_alltoallv(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_char_alltoallv(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_schar_alltoallv(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_short_alltoallv(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_int_alltoallv(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_long_alltoallv(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_longlong_alltoallv(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_uchar_alltoallv(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_ushort_alltoallv(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_uint_alltoallv(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_ulong_alltoallv(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_ulonglong_alltoallv(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_int8_alltoallv(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_int16_alltoallv(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_int32_alltoallv(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_int64_alltoallv(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_uint8_alltoallv(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_uint16_alltoallv(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_uint32_alltoallv(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_uint64_alltoallv(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_size_alltoallv(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_ptrdiff_alltoallv(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_float_alltoallv_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_alltoallv_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_alltoallv_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_alltoallv_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_alltoallv_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_alltoallv_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_alltoallv_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_alltoallv_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_alltoallv_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_alltoallv_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_alltoallv_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_alltoallv_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_alltoallv_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_alltoallv_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_alltoallv_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_alltoallv_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_alltoallv_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_alltoallv_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_alltoallv_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_alltoallv_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_alltoallv_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_alltoallv_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_alltoallv_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_alltoallv_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_alltoallvmem(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/);
SYMHEAP_API int shmemx_alltoallvmem_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*dest_nelems*/, size_t * /*dest_counts*/, const size_t * /*source_counts*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_and_reduce_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_and_reduce_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_and_reduce_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_and_reduce_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_and_reduce_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_and_reduce_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_and_reduce_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_and_reduce_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_and_reduce_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_and_reduce_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_and_reduce_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_and_reduce_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_and_reduce_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_and_reduce_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_and_reduce_scatter(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ushort_and_reduce_scatter(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint_and_reduce_scatter(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulong_and_reduce_scatter(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulonglong_and_reduce_scatter(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int8_and_reduce_scatter(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int16_and_reduce_scatter(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int32_and_reduce_scatter(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int64_and_reduce_scatter(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint8_and_reduce_scatter(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint16_and_reduce_scatter(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint32_and_reduce_scatter(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint64_and_reduce_scatter(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_size_and_reduce_scatter(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uchar_and_reduce_scatter_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_and_reduce_scatter_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_and_reduce_scatter_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_and_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_and_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_and_reduce_scatter_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_and_reduce_scatter_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_and_reduce_scatter_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_and_reduce_scatter_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_and_reduce_scatter_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_and_reduce_scatter_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_and_reduce_scatter_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_and_reduce_scatter_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_and_reduce_scatter_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_or_reduce_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_or_reduce_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_or_reduce_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_or_reduce_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_or_reduce_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_or_reduce_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_or_reduce_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_or_reduce_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_or_reduce_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_or_reduce_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_or_reduce_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_or_reduce_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_or_reduce_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_or_reduce_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_or_reduce_scatter(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ushort_or_reduce_scatter(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint_or_reduce_scatter(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulong_or_reduce_scatter(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulonglong_or_reduce_scatter(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int8_or_reduce_scatter(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int16_or_reduce_scatter(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int32_or_reduce_scatter(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int64_or_reduce_scatter(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint8_or_reduce_scatter(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint16_or_reduce_scatter(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint32_or_reduce_scatter(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint64_or_reduce_scatter(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_size_or_reduce_scatter(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uchar_or_reduce_scatter_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_or_reduce_scatter_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_or_reduce_scatter_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_or_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_or_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_or_reduce_scatter_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_or_reduce_scatter_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_or_reduce_scatter_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_or_reduce_scatter_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_or_reduce_scatter_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_or_reduce_scatter_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_or_reduce_scatter_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_or_reduce_scatter_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_or_reduce_scatter_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_xor_reduce_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_xor_reduce_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_xor_reduce_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_xor_reduce_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_xor_reduce_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_xor_reduce_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_xor_reduce_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_xor_reduce_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_xor_reduce_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_xor_reduce_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_xor_reduce_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_xor_reduce_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_xor_reduce_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_xor_reduce_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_xor_reduce_scatter(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ushort_xor_reduce_scatter(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint_xor_reduce_scatter(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulong_xor_reduce_scatter(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulonglong_xor_reduce_scatter(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int8_xor_reduce_scatter(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int16_xor_reduce_scatter(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int32_xor_reduce_scatter(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int64_xor_reduce_scatter(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint8_xor_reduce_scatter(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint16_xor_reduce_scatter(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint32_xor_reduce_scatter(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint64_xor_reduce_scatter(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_size_xor_reduce_scatter(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uchar_xor_reduce_scatter_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_xor_reduce_scatter_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_xor_reduce_scatter_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_xor_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_xor_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_xor_reduce_scatter_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_xor_reduce_scatter_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_xor_reduce_scatter_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_xor_reduce_scatter_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_xor_reduce_scatter_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_xor_reduce_scatter_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_xor_reduce_scatter_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_xor_reduce_scatter_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_xor_reduce_scatter_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_max_reduce_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_max_reduce_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_max_reduce_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_max_reduce_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_max_reduce_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_max_reduce_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_max_reduce_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_max_reduce_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_max_reduce_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_max_reduce_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_max_reduce_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_max_reduce_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_max_reduce_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_max_reduce_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_max_reduce_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_max_reduce_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_max_reduce_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_max_reduce_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_max_reduce_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_max_reduce_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_max_reduce_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_max_reduce_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_max_reduce_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_max_reduce_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_half_max_reduce(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_bfloat16_max_reduce(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_half_max_reduce_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_bfloat16_max_reduce_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_max_reduce_scatter(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_double_max_reduce_scatter(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_longdouble_max_reduce_scatter(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_char_max_reduce_scatter(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_schar_max_reduce_scatter(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_short_max_reduce_scatter(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int_max_reduce_scatter(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_long_max_reduce_scatter(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_longlong_max_reduce_scatter(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uchar_max_reduce_scatter(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ushort_max_reduce_scatter(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint_max_reduce_scatter(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulong_max_reduce_scatter(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulonglong_max_reduce_scatter(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int8_max_reduce_scatter(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int16_max_reduce_scatter(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int32_max_reduce_scatter(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int64_max_reduce_scatter(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint8_max_reduce_scatter(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint16_max_reduce_scatter(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint32_max_reduce_scatter(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint64_max_reduce_scatter(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_size_max_reduce_scatter(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ptrdiff_max_reduce_scatter(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_float_max_reduce_scatter_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_max_reduce_scatter_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_max_reduce_scatter_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_max_reduce_scatter_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_max_reduce_scatter_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_max_reduce_scatter_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_max_reduce_scatter_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_max_reduce_scatter_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_max_reduce_scatter_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_max_reduce_scatter_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_max_reduce_scatter_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_max_reduce_scatter_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_max_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_max_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_max_reduce_scatter_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_max_reduce_scatter_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_max_reduce_scatter_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_max_reduce_scatter_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_max_reduce_scatter_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_max_reduce_scatter_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_max_reduce_scatter_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_max_reduce_scatter_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_max_reduce_scatter_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_max_reduce_scatter_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_half_max_reduce_scatter(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_bfloat16_max_reduce_scatter(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_half_max_reduce_scatter_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_bfloat16_max_reduce_scatter_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_min_reduce_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_min_reduce_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_min_reduce_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_min_reduce_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_min_reduce_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_min_reduce_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_min_reduce_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_min_reduce_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_min_reduce_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_min_reduce_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_min_reduce_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_min_reduce_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_min_reduce_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_min_reduce_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_min_reduce_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_min_reduce_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_min_reduce_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_min_reduce_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_min_reduce_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_min_reduce_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_min_reduce_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_min_reduce_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_min_reduce_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_min_reduce_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_half_min_reduce(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_bfloat16_min_reduce(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_half_min_reduce_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_bfloat16_min_reduce_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_min_reduce_scatter(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_double_min_reduce_scatter(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_longdouble_min_reduce_scatter(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_char_min_reduce_scatter(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_schar_min_reduce_scatter(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_short_min_reduce_scatter(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int_min_reduce_scatter(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_long_min_reduce_scatter(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_longlong_min_reduce_scatter(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uchar_min_reduce_scatter(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ushort_min_reduce_scatter(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint_min_reduce_scatter(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulong_min_reduce_scatter(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulonglong_min_reduce_scatter(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int8_min_reduce_scatter(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int16_min_reduce_scatter(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int32_min_reduce_scatter(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int64_min_reduce_scatter(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint8_min_reduce_scatter(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint16_min_reduce_scatter(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint32_min_reduce_scatter(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint64_min_reduce_scatter(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_size_min_reduce_scatter(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ptrdiff_min_reduce_scatter(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_float_min_reduce_scatter_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_min_reduce_scatter_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_min_reduce_scatter_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_min_reduce_scatter_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_min_reduce_scatter_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_min_reduce_scatter_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_min_reduce_scatter_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_min_reduce_scatter_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_min_reduce_scatter_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_min_reduce_scatter_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_min_reduce_scatter_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_min_reduce_scatter_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_min_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_min_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_min_reduce_scatter_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_min_reduce_scatter_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_min_reduce_scatter_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_min_reduce_scatter_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_min_reduce_scatter_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_min_reduce_scatter_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_min_reduce_scatter_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_min_reduce_scatter_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_min_reduce_scatter_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_min_reduce_scatter_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_half_min_reduce_scatter(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_bfloat16_min_reduce_scatter(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_half_min_reduce_scatter_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_bfloat16_min_reduce_scatter_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_sum_reduce_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_sum_reduce_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_sum_reduce_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_sum_reduce_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_sum_reduce_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_sum_reduce_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_sum_reduce_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_sum_reduce_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_sum_reduce_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_sum_reduce_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_sum_reduce_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_sum_reduce_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_sum_reduce_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_sum_reduce_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_sum_reduce_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_sum_reduce_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_sum_reduce_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_sum_reduce_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_sum_reduce_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_sum_reduce_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_sum_reduce_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_sum_reduce_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_sum_reduce_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_sum_reduce_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_complexd_sum_reduce_nb(shmem_team_t /*team*/, symheap_complex_double * /*dest*/, const symheap_complex_double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_complexf_sum_reduce_nb(shmem_team_t /*team*/, symheap_complex_float * /*dest*/, const symheap_complex_float * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_half_sum_reduce(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_bfloat16_sum_reduce(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_half_sum_reduce_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_bfloat16_sum_reduce_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_sum_reduce_scatter(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_double_sum_reduce_scatter(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_longdouble_sum_reduce_scatter(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_char_sum_reduce_scatter(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_schar_sum_reduce_scatter(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_short_sum_reduce_scatter(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int_sum_reduce_scatter(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_long_sum_reduce_scatter(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_longlong_sum_reduce_scatter(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uchar_sum_reduce_scatter(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ushort_sum_reduce_scatter(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint_sum_reduce_scatter(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulong_sum_reduce_scatter(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulonglong_sum_reduce_scatter(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int8_sum_reduce_scatter(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int16_sum_reduce_scatter(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int32_sum_reduce_scatter(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int64_sum_reduce_scatter(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint8_sum_reduce_scatter(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint16_sum_reduce_scatter(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint32_sum_reduce_scatter(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint64_sum_reduce_scatter(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_size_sum_reduce_scatter(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ptrdiff_sum_reduce_scatter(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_complexd_sum_reduce_scatter(shmem_team_t /*team*/, symheap_complex_double * /*dest*/, const symheap_complex_double * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_complexf_sum_reduce_scatter(shmem_team_t /*team*/, symheap_complex_float * /*dest*/, const symheap_complex_float * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_float_sum_reduce_scatter_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_sum_reduce_scatter_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_sum_reduce_scatter_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_sum_reduce_scatter_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_sum_reduce_scatter_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_sum_reduce_scatter_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_sum_reduce_scatter_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_sum_reduce_scatter_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_sum_reduce_scatter_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_sum_reduce_scatter_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_sum_reduce_scatter_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_sum_reduce_scatter_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_sum_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_sum_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_sum_reduce_scatter_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_sum_reduce_scatter_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_sum_reduce_scatter_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_sum_reduce_scatter_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_sum_reduce_scatter_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_sum_reduce_scatter_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_sum_reduce_scatter_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_sum_reduce_scatter_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_sum_reduce_scatter_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_sum_reduce_scatter_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_complexd_sum_reduce_scatter_nb(shmem_team_t /*team*/, symheap_complex_double * /*dest*/, const symheap_complex_double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_complexf_sum_reduce_scatter_nb(shmem_team_t /*team*/, symheap_complex_float * /*dest*/, const symheap_complex_float * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_half_sum_reduce_scatter(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_bfloat16_sum_reduce_scatter(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_half_sum_reduce_scatter_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_bfloat16_sum_reduce_scatter_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_prod_reduce_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_prod_reduce_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_prod_reduce_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_prod_reduce_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_prod_reduce_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_prod_reduce_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_prod_reduce_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_prod_reduce_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_prod_reduce_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_prod_reduce_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_prod_reduce_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_prod_reduce_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_prod_reduce_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_prod_reduce_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_prod_reduce_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_prod_reduce_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_prod_reduce_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_prod_reduce_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_prod_reduce_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_prod_reduce_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_prod_reduce_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_prod_reduce_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_prod_reduce_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_prod_reduce_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_complexd_prod_reduce_nb(shmem_team_t /*team*/, symheap_complex_double * /*dest*/, const symheap_complex_double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_complexf_prod_reduce_nb(shmem_team_t /*team*/, symheap_complex_float * /*dest*/, const symheap_complex_float * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_half_prod_reduce(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_bfloat16_prod_reduce(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_half_prod_reduce_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_bfloat16_prod_reduce_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_prod_reduce_scatter(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_double_prod_reduce_scatter(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_longdouble_prod_reduce_scatter(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_char_prod_reduce_scatter(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_schar_prod_reduce_scatter(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_short_prod_reduce_scatter(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int_prod_reduce_scatter(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_long_prod_reduce_scatter(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_longlong_prod_reduce_scatter(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uchar_prod_reduce_scatter(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ushort_prod_reduce_scatter(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint_prod_reduce_scatter(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulong_prod_reduce_scatter(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ulonglong_prod_reduce_scatter(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int8_prod_reduce_scatter(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int16_prod_reduce_scatter(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int32_prod_reduce_scatter(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_int64_prod_reduce_scatter(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint8_prod_reduce_scatter(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint16_prod_reduce_scatter(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint32_prod_reduce_scatter(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_uint64_prod_reduce_scatter(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_size_prod_reduce_scatter(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_ptrdiff_prod_reduce_scatter(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_complexd_prod_reduce_scatter(shmem_team_t /*team*/, symheap_complex_double * /*dest*/, const symheap_complex_double * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_complexf_prod_reduce_scatter(shmem_team_t /*team*/, symheap_complex_float * /*dest*/, const symheap_complex_float * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_float_prod_reduce_scatter_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_prod_reduce_scatter_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_prod_reduce_scatter_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_prod_reduce_scatter_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_prod_reduce_scatter_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_prod_reduce_scatter_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_prod_reduce_scatter_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_prod_reduce_scatter_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_prod_reduce_scatter_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_prod_reduce_scatter_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_prod_reduce_scatter_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_prod_reduce_scatter_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_prod_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_prod_reduce_scatter_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_prod_reduce_scatter_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_prod_reduce_scatter_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_prod_reduce_scatter_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_prod_reduce_scatter_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_prod_reduce_scatter_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_prod_reduce_scatter_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_prod_reduce_scatter_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_prod_reduce_scatter_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_prod_reduce_scatter_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_prod_reduce_scatter_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_complexd_prod_reduce_scatter_nb(shmem_team_t /*team*/, symheap_complex_double * /*dest*/, const symheap_complex_double * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_complexf_prod_reduce_scatter_nb(shmem_team_t /*team*/, symheap_complex_float * /*dest*/, const symheap_complex_float * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_half_prod_reduce_scatter(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_bfloat16_prod_reduce_scatter(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/);
SYMHEAP_API int shmemx_half_prod_reduce_scatter_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_bfloat16_prod_reduce_scatter_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nreduce*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_sum_inscan_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_sum_inscan_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_sum_inscan_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_sum_inscan_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_sum_inscan_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_sum_inscan_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_sum_inscan_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_sum_inscan_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_sum_inscan_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_sum_inscan_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_sum_inscan_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_sum_inscan_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_sum_inscan_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_sum_inscan_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_sum_inscan_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_sum_inscan_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_sum_inscan_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_sum_inscan_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_sum_inscan_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_sum_inscan_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_sum_inscan_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_sum_inscan_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_sum_inscan_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_sum_inscan_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_complexd_sum_inscan_nb(shmem_team_t /*team*/, symheap_complex_double * /*dest*/, const symheap_complex_double * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_complexf_sum_inscan_nb(shmem_team_t /*team*/, symheap_complex_float * /*dest*/, const symheap_complex_float * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_half_sum_inscan(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nelems*/);
SYMHEAP_API int shmemx_bfloat16_sum_inscan(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nelems*/);
SYMHEAP_API int shmemx_half_sum_inscan_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_bfloat16_sum_inscan_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_float_sum_exscan_nb(shmem_team_t /*team*/, float * /*dest*/, const float * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_double_sum_exscan_nb(shmem_team_t /*team*/, double * /*dest*/, const double * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longdouble_sum_exscan_nb(shmem_team_t /*team*/, long double * /*dest*/, const long double * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_char_sum_exscan_nb(shmem_team_t /*team*/, char * /*dest*/, const char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_schar_sum_exscan_nb(shmem_team_t /*team*/, signed char * /*dest*/, const signed char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_short_sum_exscan_nb(shmem_team_t /*team*/, short * /*dest*/, const short * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int_sum_exscan_nb(shmem_team_t /*team*/, int * /*dest*/, const int * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_long_sum_exscan_nb(shmem_team_t /*team*/, long * /*dest*/, const long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_longlong_sum_exscan_nb(shmem_team_t /*team*/, long long * /*dest*/, const long long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uchar_sum_exscan_nb(shmem_team_t /*team*/, unsigned char * /*dest*/, const unsigned char * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ushort_sum_exscan_nb(shmem_team_t /*team*/, unsigned short * /*dest*/, const unsigned short * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint_sum_exscan_nb(shmem_team_t /*team*/, unsigned int * /*dest*/, const unsigned int * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulong_sum_exscan_nb(shmem_team_t /*team*/, unsigned long * /*dest*/, const unsigned long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ulonglong_sum_exscan_nb(shmem_team_t /*team*/, unsigned long long * /*dest*/, const unsigned long long * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int8_sum_exscan_nb(shmem_team_t /*team*/, int8_t * /*dest*/, const int8_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int16_sum_exscan_nb(shmem_team_t /*team*/, int16_t * /*dest*/, const int16_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int32_sum_exscan_nb(shmem_team_t /*team*/, int32_t * /*dest*/, const int32_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_int64_sum_exscan_nb(shmem_team_t /*team*/, int64_t * /*dest*/, const int64_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint8_sum_exscan_nb(shmem_team_t /*team*/, uint8_t * /*dest*/, const uint8_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint16_sum_exscan_nb(shmem_team_t /*team*/, uint16_t * /*dest*/, const uint16_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint32_sum_exscan_nb(shmem_team_t /*team*/, uint32_t * /*dest*/, const uint32_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_uint64_sum_exscan_nb(shmem_team_t /*team*/, uint64_t * /*dest*/, const uint64_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_size_sum_exscan_nb(shmem_team_t /*team*/, size_t * /*dest*/, const size_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_ptrdiff_sum_exscan_nb(shmem_team_t /*team*/, ptrdiff_t * /*dest*/, const ptrdiff_t * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_complexd_sum_exscan_nb(shmem_team_t /*team*/, symheap_complex_double * /*dest*/, const symheap_complex_double * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_complexf_sum_exscan_nb(shmem_team_t /*team*/, symheap_complex_float * /*dest*/, const symheap_complex_float * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_half_sum_exscan(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nelems*/);
SYMHEAP_API int shmemx_bfloat16_sum_exscan(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nelems*/);
SYMHEAP_API int shmemx_half_sum_exscan_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API int shmemx_bfloat16_sum_exscan_nb(shmem_team_t /*team*/, void * /*dest*/, const void * /*source*/, size_t /*nelems*/, shmemx_req_h * /*request*/);
SYMHEAP_API shmemx_grid_array_t shmemx_grid_array_create(shmem_team_t /*team*/, const char * /*name*/, void * /*memory*/, size_t /*count*/, size_t /*size*/);
SYMHEAP_API void shmemx_grid_array_destroy(shmemx_grid_array_t /*array*/);
SYMHEAP_API void shmemx_grid_write(shmemx_grid_array_t /*array*/, size_t /*start*/, const void * /*source*/, size_t /*count*/, int /*root*/);
SYMHEAP_API void shmemx_grid_read(shmemx_grid_array_t /*array*/, size_t /*start*/, void * /*dest*/, size_t /*count*/);
SYMHEAP_API uint64_t shmemx_grid_moved_bytes(shmemx_grid_array_t /*array*/);
SYMHEAP_API shmemx_grid_kernel_t shmemx_grid_compile(shmem_team_t /*team*/, const char * /*file_name*/, const char * /*source*/, const char * /*name*/);
SYMHEAP_API void shmemx_grid_kernel_destroy(shmemx_grid_kernel_t /*kernel*/);
SYMHEAP_API void shmemx_grid_launch(shmemx_grid_kernel_t /*kernel*/, const shmemx_grid_config_t * /*config*/, const shmemx_grid_arg_t * /*args*/, size_t /*count*/);

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus)
extern "C++" {
static inline int shmemx_broadcast_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_float_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_broadcast_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_double_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_broadcast_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_longdouble_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_broadcast_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_char_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_broadcast_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_schar_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_broadcast_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_short_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_broadcast_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_int_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_broadcast_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_long_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_broadcast_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_longlong_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_broadcast_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_uchar_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_broadcast_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_ushort_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_broadcast_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_uint_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_broadcast_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_ulong_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_broadcast_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nelems_, int PE_root_, shmemx_req_h *request_) { return shmemx_ulonglong_broadcast_nb(team_, dest_, source_, nelems_, PE_root_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_float_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_double_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_longdouble_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_char_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_schar_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_short_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_int_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_long_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_longlong_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_uchar_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ushort_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_uint_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ulong_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_collect_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ulonglong_collect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_float_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_double_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_longdouble_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_char_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_schar_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_short_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_int_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_long_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_longlong_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_uchar_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ushort_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_uint_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ulong_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_fcollect_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ulonglong_fcollect_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_float_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_double_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_longdouble_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_char_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_schar_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_short_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_int_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_long_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_longlong_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_uchar_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ushort_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_uint_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ulong_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoall_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ulonglong_alltoall_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, float *dest_, const float *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_float_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, double *dest_, const double *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_double_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, long double *dest_, const long double *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_longdouble_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, char *dest_, const char *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_char_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_schar_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, short *dest_, const short *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_short_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, int *dest_, const int *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_int_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, long *dest_, const long *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_long_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, long long *dest_, const long long *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_longlong_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_uchar_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ushort_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_uint_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ulong_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoalls_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, ptrdiff_t dst_, ptrdiff_t sst_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ulonglong_alltoalls_nb(team_, dest_, source_, dst_, sst_, nelems_, request_); }
static inline int shmemx_alltoallv(shmem_team_t team_, float *dest_, const float *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_float_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv(shmem_team_t team_, double *dest_, const double *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_double_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv(shmem_team_t team_, long double *dest_, const long double *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_longdouble_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv(shmem_team_t team_, char *dest_, const char *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_char_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_schar_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv(shmem_team_t team_, short *dest_, const short *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_short_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv(shmem_team_t team_, int *dest_, const int *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_int_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv(shmem_team_t team_, long *dest_, const long *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_long_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv(shmem_team_t team_, long long *dest_, const long long *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_longlong_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_uchar_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_ushort_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_uint_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_ulong_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_) { return shmemx_ulonglong_alltoallv(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, float *dest_, const float *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_float_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, double *dest_, const double *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_double_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_longdouble_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, char *dest_, const char *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_char_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_schar_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, short *dest_, const short *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_short_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, int *dest_, const int *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_int_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, long *dest_, const long *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_long_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_longlong_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_uchar_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_ushort_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_uint_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_ulong_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_alltoallv_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t dest_nelems_, size_t *dest_counts_, const size_t *source_counts_, shmemx_req_h *request_) { return shmemx_ulonglong_alltoallv_nb(team_, dest_, source_, dest_nelems_, dest_counts_, source_counts_, request_); }
static inline int shmemx_and_reduce_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_and_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_and_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_and_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_and_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_and_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_nb(shmem_team_t team_, int8_t *dest_, const int8_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int8_and_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_nb(shmem_team_t team_, int16_t *dest_, const int16_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int16_and_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_nb(shmem_team_t team_, int32_t *dest_, const int32_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int32_and_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_nb(shmem_team_t team_, int64_t *dest_, const int64_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int64_and_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_scatter(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_) { return shmemx_uchar_and_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_and_reduce_scatter(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_) { return shmemx_ushort_and_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_and_reduce_scatter(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_) { return shmemx_uint_and_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_and_reduce_scatter(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_) { return shmemx_ulong_and_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_and_reduce_scatter(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_) { return shmemx_ulonglong_and_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_and_reduce_scatter(shmem_team_t team_, int8_t *dest_, const int8_t *source_, size_t nreduce_) { return shmemx_int8_and_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_and_reduce_scatter(shmem_team_t team_, int16_t *dest_, const int16_t *source_, size_t nreduce_) { return shmemx_int16_and_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_and_reduce_scatter(shmem_team_t team_, int32_t *dest_, const int32_t *source_, size_t nreduce_) { return shmemx_int32_and_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_and_reduce_scatter(shmem_team_t team_, int64_t *dest_, const int64_t *source_, size_t nreduce_) { return shmemx_int64_and_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_and_reduce_scatter_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_and_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_scatter_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_and_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_scatter_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_and_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_scatter_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_and_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_scatter_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_and_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_scatter_nb(shmem_team_t team_, int8_t *dest_, const int8_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int8_and_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_scatter_nb(shmem_team_t team_, int16_t *dest_, const int16_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int16_and_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_scatter_nb(shmem_team_t team_, int32_t *dest_, const int32_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int32_and_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_and_reduce_scatter_nb(shmem_team_t team_, int64_t *dest_, const int64_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int64_and_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_or_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_or_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_or_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_or_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_or_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_nb(shmem_team_t team_, int8_t *dest_, const int8_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int8_or_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_nb(shmem_team_t team_, int16_t *dest_, const int16_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int16_or_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_nb(shmem_team_t team_, int32_t *dest_, const int32_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int32_or_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_nb(shmem_team_t team_, int64_t *dest_, const int64_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int64_or_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_scatter(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_) { return shmemx_uchar_or_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_or_reduce_scatter(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_) { return shmemx_ushort_or_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_or_reduce_scatter(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_) { return shmemx_uint_or_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_or_reduce_scatter(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_) { return shmemx_ulong_or_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_or_reduce_scatter(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_) { return shmemx_ulonglong_or_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_or_reduce_scatter(shmem_team_t team_, int8_t *dest_, const int8_t *source_, size_t nreduce_) { return shmemx_int8_or_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_or_reduce_scatter(shmem_team_t team_, int16_t *dest_, const int16_t *source_, size_t nreduce_) { return shmemx_int16_or_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_or_reduce_scatter(shmem_team_t team_, int32_t *dest_, const int32_t *source_, size_t nreduce_) { return shmemx_int32_or_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_or_reduce_scatter(shmem_team_t team_, int64_t *dest_, const int64_t *source_, size_t nreduce_) { return shmemx_int64_or_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_or_reduce_scatter_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_or_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_scatter_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_or_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_scatter_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_or_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_scatter_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_or_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_scatter_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_or_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_scatter_nb(shmem_team_t team_, int8_t *dest_, const int8_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int8_or_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_scatter_nb(shmem_team_t team_, int16_t *dest_, const int16_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int16_or_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_scatter_nb(shmem_team_t team_, int32_t *dest_, const int32_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int32_or_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_or_reduce_scatter_nb(shmem_team_t team_, int64_t *dest_, const int64_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int64_or_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_xor_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_xor_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_xor_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_xor_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_xor_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_nb(shmem_team_t team_, int8_t *dest_, const int8_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int8_xor_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_nb(shmem_team_t team_, int16_t *dest_, const int16_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int16_xor_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_nb(shmem_team_t team_, int32_t *dest_, const int32_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int32_xor_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_nb(shmem_team_t team_, int64_t *dest_, const int64_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int64_xor_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_scatter(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_) { return shmemx_uchar_xor_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_xor_reduce_scatter(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_) { return shmemx_ushort_xor_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_xor_reduce_scatter(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_) { return shmemx_uint_xor_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_xor_reduce_scatter(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_) { return shmemx_ulong_xor_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_xor_reduce_scatter(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_) { return shmemx_ulonglong_xor_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_xor_reduce_scatter(shmem_team_t team_, int8_t *dest_, const int8_t *source_, size_t nreduce_) { return shmemx_int8_xor_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_xor_reduce_scatter(shmem_team_t team_, int16_t *dest_, const int16_t *source_, size_t nreduce_) { return shmemx_int16_xor_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_xor_reduce_scatter(shmem_team_t team_, int32_t *dest_, const int32_t *source_, size_t nreduce_) { return shmemx_int32_xor_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_xor_reduce_scatter(shmem_team_t team_, int64_t *dest_, const int64_t *source_, size_t nreduce_) { return shmemx_int64_xor_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_xor_reduce_scatter_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_xor_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_scatter_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_xor_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_scatter_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_xor_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_scatter_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_xor_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_scatter_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_xor_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_scatter_nb(shmem_team_t team_, int8_t *dest_, const int8_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int8_xor_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_scatter_nb(shmem_team_t team_, int16_t *dest_, const int16_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int16_xor_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_scatter_nb(shmem_team_t team_, int32_t *dest_, const int32_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int32_xor_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_xor_reduce_scatter_nb(shmem_team_t team_, int64_t *dest_, const int64_t *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int64_xor_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_float_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_double_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longdouble_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_char_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_schar_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_short_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_long_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longlong_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_max_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, float *dest_, const float *source_, size_t nreduce_) { return shmemx_float_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, double *dest_, const double *source_, size_t nreduce_) { return shmemx_double_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, long double *dest_, const long double *source_, size_t nreduce_) { return shmemx_longdouble_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, char *dest_, const char *source_, size_t nreduce_) { return shmemx_char_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nreduce_) { return shmemx_schar_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, short *dest_, const short *source_, size_t nreduce_) { return shmemx_short_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, int *dest_, const int *source_, size_t nreduce_) { return shmemx_int_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, long *dest_, const long *source_, size_t nreduce_) { return shmemx_long_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, long long *dest_, const long long *source_, size_t nreduce_) { return shmemx_longlong_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_) { return shmemx_uchar_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_) { return shmemx_ushort_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_) { return shmemx_uint_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_) { return shmemx_ulong_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_) { return shmemx_ulonglong_max_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_float_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_double_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longdouble_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_char_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_schar_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_short_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_long_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longlong_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_max_reduce_scatter_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_max_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_float_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_double_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longdouble_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_char_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_schar_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_short_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_long_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longlong_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_min_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, float *dest_, const float *source_, size_t nreduce_) { return shmemx_float_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, double *dest_, const double *source_, size_t nreduce_) { return shmemx_double_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, long double *dest_, const long double *source_, size_t nreduce_) { return shmemx_longdouble_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, char *dest_, const char *source_, size_t nreduce_) { return shmemx_char_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nreduce_) { return shmemx_schar_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, short *dest_, const short *source_, size_t nreduce_) { return shmemx_short_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, int *dest_, const int *source_, size_t nreduce_) { return shmemx_int_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, long *dest_, const long *source_, size_t nreduce_) { return shmemx_long_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, long long *dest_, const long long *source_, size_t nreduce_) { return shmemx_longlong_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_) { return shmemx_uchar_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_) { return shmemx_ushort_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_) { return shmemx_uint_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_) { return shmemx_ulong_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_) { return shmemx_ulonglong_min_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_float_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_double_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longdouble_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_char_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_schar_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_short_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_long_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longlong_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_min_reduce_scatter_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_min_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_float_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_double_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longdouble_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_char_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_schar_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_short_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_long_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longlong_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, symheap_complex_double *dest_, const symheap_complex_double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_complexd_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_nb(shmem_team_t team_, symheap_complex_float *dest_, const symheap_complex_float *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_complexf_sum_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, float *dest_, const float *source_, size_t nreduce_) { return shmemx_float_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, double *dest_, const double *source_, size_t nreduce_) { return shmemx_double_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, long double *dest_, const long double *source_, size_t nreduce_) { return shmemx_longdouble_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, char *dest_, const char *source_, size_t nreduce_) { return shmemx_char_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nreduce_) { return shmemx_schar_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, short *dest_, const short *source_, size_t nreduce_) { return shmemx_short_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, int *dest_, const int *source_, size_t nreduce_) { return shmemx_int_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, long *dest_, const long *source_, size_t nreduce_) { return shmemx_long_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, long long *dest_, const long long *source_, size_t nreduce_) { return shmemx_longlong_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_) { return shmemx_uchar_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_) { return shmemx_ushort_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_) { return shmemx_uint_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_) { return shmemx_ulong_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_) { return shmemx_ulonglong_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, symheap_complex_double *dest_, const symheap_complex_double *source_, size_t nreduce_) { return shmemx_complexd_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter(shmem_team_t team_, symheap_complex_float *dest_, const symheap_complex_float *source_, size_t nreduce_) { return shmemx_complexf_sum_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_float_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_double_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longdouble_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_char_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_schar_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_short_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_long_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longlong_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, symheap_complex_double *dest_, const symheap_complex_double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_complexd_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_reduce_scatter_nb(shmem_team_t team_, symheap_complex_float *dest_, const symheap_complex_float *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_complexf_sum_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_float_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_double_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longdouble_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_char_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_schar_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_short_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_long_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longlong_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, symheap_complex_double *dest_, const symheap_complex_double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_complexd_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_nb(shmem_team_t team_, symheap_complex_float *dest_, const symheap_complex_float *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_complexf_prod_reduce_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, float *dest_, const float *source_, size_t nreduce_) { return shmemx_float_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, double *dest_, const double *source_, size_t nreduce_) { return shmemx_double_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, long double *dest_, const long double *source_, size_t nreduce_) { return shmemx_longdouble_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, char *dest_, const char *source_, size_t nreduce_) { return shmemx_char_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nreduce_) { return shmemx_schar_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, short *dest_, const short *source_, size_t nreduce_) { return shmemx_short_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, int *dest_, const int *source_, size_t nreduce_) { return shmemx_int_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, long *dest_, const long *source_, size_t nreduce_) { return shmemx_long_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, long long *dest_, const long long *source_, size_t nreduce_) { return shmemx_longlong_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_) { return shmemx_uchar_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_) { return shmemx_ushort_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_) { return shmemx_uint_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_) { return shmemx_ulong_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_) { return shmemx_ulonglong_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, symheap_complex_double *dest_, const symheap_complex_double *source_, size_t nreduce_) { return shmemx_complexd_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter(shmem_team_t team_, symheap_complex_float *dest_, const symheap_complex_float *source_, size_t nreduce_) { return shmemx_complexf_prod_reduce_scatter(team_, dest_, source_, nreduce_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_float_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_double_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longdouble_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_char_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_schar_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_short_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_int_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_long_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_longlong_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uchar_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ushort_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_uint_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulong_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_ulonglong_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, symheap_complex_double *dest_, const symheap_complex_double *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_complexd_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_prod_reduce_scatter_nb(shmem_team_t team_, symheap_complex_float *dest_, const symheap_complex_float *source_, size_t nreduce_, shmemx_req_h *request_) { return shmemx_complexf_prod_reduce_scatter_nb(team_, dest_, source_, nreduce_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_float_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_double_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_longdouble_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_char_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_schar_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_short_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_int_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_long_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_longlong_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_uchar_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ushort_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_uint_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ulong_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ulonglong_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, symheap_complex_double *dest_, const symheap_complex_double *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_complexd_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_inscan_nb(shmem_team_t team_, symheap_complex_float *dest_, const symheap_complex_float *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_complexf_sum_inscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, float *dest_, const float *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_float_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, double *dest_, const double *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_double_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, long double *dest_, const long double *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_longdouble_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, char *dest_, const char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_char_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, signed char *dest_, const signed char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_schar_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, short *dest_, const short *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_short_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, int *dest_, const int *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_int_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, long *dest_, const long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_long_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, long long *dest_, const long long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_longlong_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, unsigned char *dest_, const unsigned char *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_uchar_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, unsigned short *dest_, const unsigned short *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ushort_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, unsigned int *dest_, const unsigned int *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_uint_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, unsigned long *dest_, const unsigned long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ulong_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, unsigned long long *dest_, const unsigned long long *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_ulonglong_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, symheap_complex_double *dest_, const symheap_complex_double *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_complexd_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
static inline int shmemx_sum_exscan_nb(shmem_team_t team_, symheap_complex_float *dest_, const symheap_complex_float *source_, size_t nelems_, shmemx_req_h *request_) { return shmemx_complexf_sum_exscan_nb(team_, dest_, source_, nelems_, request_); }
}
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define shmemx_broadcast_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_broadcast_nb, \
    double *: shmemx_double_broadcast_nb, \
    long double *: shmemx_longdouble_broadcast_nb, \
    char *: shmemx_char_broadcast_nb, \
    signed char *: shmemx_schar_broadcast_nb, \
    short *: shmemx_short_broadcast_nb, \
    int *: shmemx_int_broadcast_nb, \
    long *: shmemx_long_broadcast_nb, \
    long long *: shmemx_longlong_broadcast_nb, \
    unsigned char *: shmemx_uchar_broadcast_nb, \
    unsigned short *: shmemx_ushort_broadcast_nb, \
    unsigned int *: shmemx_uint_broadcast_nb, \
    unsigned long *: shmemx_ulong_broadcast_nb, \
    unsigned long long *: shmemx_ulonglong_broadcast_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_collect_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_collect_nb, \
    double *: shmemx_double_collect_nb, \
    long double *: shmemx_longdouble_collect_nb, \
    char *: shmemx_char_collect_nb, \
    signed char *: shmemx_schar_collect_nb, \
    short *: shmemx_short_collect_nb, \
    int *: shmemx_int_collect_nb, \
    long *: shmemx_long_collect_nb, \
    long long *: shmemx_longlong_collect_nb, \
    unsigned char *: shmemx_uchar_collect_nb, \
    unsigned short *: shmemx_ushort_collect_nb, \
    unsigned int *: shmemx_uint_collect_nb, \
    unsigned long *: shmemx_ulong_collect_nb, \
    unsigned long long *: shmemx_ulonglong_collect_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_fcollect_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_fcollect_nb, \
    double *: shmemx_double_fcollect_nb, \
    long double *: shmemx_longdouble_fcollect_nb, \
    char *: shmemx_char_fcollect_nb, \
    signed char *: shmemx_schar_fcollect_nb, \
    short *: shmemx_short_fcollect_nb, \
    int *: shmemx_int_fcollect_nb, \
    long *: shmemx_long_fcollect_nb, \
    long long *: shmemx_longlong_fcollect_nb, \
    unsigned char *: shmemx_uchar_fcollect_nb, \
    unsigned short *: shmemx_ushort_fcollect_nb, \
    unsigned int *: shmemx_uint_fcollect_nb, \
    unsigned long *: shmemx_ulong_fcollect_nb, \
    unsigned long long *: shmemx_ulonglong_fcollect_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_alltoall_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_alltoall_nb, \
    double *: shmemx_double_alltoall_nb, \
    long double *: shmemx_longdouble_alltoall_nb, \
    char *: shmemx_char_alltoall_nb, \
    signed char *: shmemx_schar_alltoall_nb, \
    short *: shmemx_short_alltoall_nb, \
    int *: shmemx_int_alltoall_nb, \
    long *: shmemx_long_alltoall_nb, \
    long long *: shmemx_longlong_alltoall_nb, \
    unsigned char *: shmemx_uchar_alltoall_nb, \
    unsigned short *: shmemx_ushort_alltoall_nb, \
    unsigned int *: shmemx_uint_alltoall_nb, \
    unsigned long *: shmemx_ulong_alltoall_nb, \
    unsigned long long *: shmemx_ulonglong_alltoall_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_alltoalls_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_alltoalls_nb, \
    double *: shmemx_double_alltoalls_nb, \
    long double *: shmemx_longdouble_alltoalls_nb, \
    char *: shmemx_char_alltoalls_nb, \
    signed char *: shmemx_schar_alltoalls_nb, \
    short *: shmemx_short_alltoalls_nb, \
    int *: shmemx_int_alltoalls_nb, \
    long *: shmemx_long_alltoalls_nb, \
    long long *: shmemx_longlong_alltoalls_nb, \
    unsigned char *: shmemx_uchar_alltoalls_nb, \
    unsigned short *: shmemx_ushort_alltoalls_nb, \
    unsigned int *: shmemx_uint_alltoalls_nb, \
    unsigned long *: shmemx_ulong_alltoalls_nb, \
    unsigned long long *: shmemx_ulonglong_alltoalls_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_alltoallv(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_alltoallv, \
    double *: shmemx_double_alltoallv, \
    long double *: shmemx_longdouble_alltoallv, \
    char *: shmemx_char_alltoallv, \
    signed char *: shmemx_schar_alltoallv, \
    short *: shmemx_short_alltoallv, \
    int *: shmemx_int_alltoallv, \
    long *: shmemx_long_alltoallv, \
    long long *: shmemx_longlong_alltoallv, \
    unsigned char *: shmemx_uchar_alltoallv, \
    unsigned short *: shmemx_ushort_alltoallv, \
    unsigned int *: shmemx_uint_alltoallv, \
    unsigned long *: shmemx_ulong_alltoallv, \
    unsigned long long *: shmemx_ulonglong_alltoallv, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_alltoallv_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_alltoallv_nb, \
    double *: shmemx_double_alltoallv_nb, \
    long double *: shmemx_longdouble_alltoallv_nb, \
    char *: shmemx_char_alltoallv_nb, \
    signed char *: shmemx_schar_alltoallv_nb, \
    short *: shmemx_short_alltoallv_nb, \
    int *: shmemx_int_alltoallv_nb, \
    long *: shmemx_long_alltoallv_nb, \
    long long *: shmemx_longlong_alltoallv_nb, \
    unsigned char *: shmemx_uchar_alltoallv_nb, \
    unsigned short *: shmemx_ushort_alltoallv_nb, \
    unsigned int *: shmemx_uint_alltoallv_nb, \
    unsigned long *: shmemx_ulong_alltoallv_nb, \
    unsigned long long *: shmemx_ulonglong_alltoallv_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_and_reduce_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    unsigned char *: shmemx_uchar_and_reduce_nb, \
    unsigned short *: shmemx_ushort_and_reduce_nb, \
    unsigned int *: shmemx_uint_and_reduce_nb, \
    unsigned long *: shmemx_ulong_and_reduce_nb, \
    unsigned long long *: shmemx_ulonglong_and_reduce_nb, \
    int8_t *: shmemx_int8_and_reduce_nb, \
    int16_t *: shmemx_int16_and_reduce_nb, \
    int32_t *: shmemx_int32_and_reduce_nb, \
    int64_t *: shmemx_int64_and_reduce_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_and_reduce_scatter(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    unsigned char *: shmemx_uchar_and_reduce_scatter, \
    unsigned short *: shmemx_ushort_and_reduce_scatter, \
    unsigned int *: shmemx_uint_and_reduce_scatter, \
    unsigned long *: shmemx_ulong_and_reduce_scatter, \
    unsigned long long *: shmemx_ulonglong_and_reduce_scatter, \
    int8_t *: shmemx_int8_and_reduce_scatter, \
    int16_t *: shmemx_int16_and_reduce_scatter, \
    int32_t *: shmemx_int32_and_reduce_scatter, \
    int64_t *: shmemx_int64_and_reduce_scatter, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_and_reduce_scatter_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    unsigned char *: shmemx_uchar_and_reduce_scatter_nb, \
    unsigned short *: shmemx_ushort_and_reduce_scatter_nb, \
    unsigned int *: shmemx_uint_and_reduce_scatter_nb, \
    unsigned long *: shmemx_ulong_and_reduce_scatter_nb, \
    unsigned long long *: shmemx_ulonglong_and_reduce_scatter_nb, \
    int8_t *: shmemx_int8_and_reduce_scatter_nb, \
    int16_t *: shmemx_int16_and_reduce_scatter_nb, \
    int32_t *: shmemx_int32_and_reduce_scatter_nb, \
    int64_t *: shmemx_int64_and_reduce_scatter_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_or_reduce_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    unsigned char *: shmemx_uchar_or_reduce_nb, \
    unsigned short *: shmemx_ushort_or_reduce_nb, \
    unsigned int *: shmemx_uint_or_reduce_nb, \
    unsigned long *: shmemx_ulong_or_reduce_nb, \
    unsigned long long *: shmemx_ulonglong_or_reduce_nb, \
    int8_t *: shmemx_int8_or_reduce_nb, \
    int16_t *: shmemx_int16_or_reduce_nb, \
    int32_t *: shmemx_int32_or_reduce_nb, \
    int64_t *: shmemx_int64_or_reduce_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_or_reduce_scatter(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    unsigned char *: shmemx_uchar_or_reduce_scatter, \
    unsigned short *: shmemx_ushort_or_reduce_scatter, \
    unsigned int *: shmemx_uint_or_reduce_scatter, \
    unsigned long *: shmemx_ulong_or_reduce_scatter, \
    unsigned long long *: shmemx_ulonglong_or_reduce_scatter, \
    int8_t *: shmemx_int8_or_reduce_scatter, \
    int16_t *: shmemx_int16_or_reduce_scatter, \
    int32_t *: shmemx_int32_or_reduce_scatter, \
    int64_t *: shmemx_int64_or_reduce_scatter, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_or_reduce_scatter_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    unsigned char *: shmemx_uchar_or_reduce_scatter_nb, \
    unsigned short *: shmemx_ushort_or_reduce_scatter_nb, \
    unsigned int *: shmemx_uint_or_reduce_scatter_nb, \
    unsigned long *: shmemx_ulong_or_reduce_scatter_nb, \
    unsigned long long *: shmemx_ulonglong_or_reduce_scatter_nb, \
    int8_t *: shmemx_int8_or_reduce_scatter_nb, \
    int16_t *: shmemx_int16_or_reduce_scatter_nb, \
    int32_t *: shmemx_int32_or_reduce_scatter_nb, \
    int64_t *: shmemx_int64_or_reduce_scatter_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_xor_reduce_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    unsigned char *: shmemx_uchar_xor_reduce_nb, \
    unsigned short *: shmemx_ushort_xor_reduce_nb, \
    unsigned int *: shmemx_uint_xor_reduce_nb, \
    unsigned long *: shmemx_ulong_xor_reduce_nb, \
    unsigned long long *: shmemx_ulonglong_xor_reduce_nb, \
    int8_t *: shmemx_int8_xor_reduce_nb, \
    int16_t *: shmemx_int16_xor_reduce_nb, \
    int32_t *: shmemx_int32_xor_reduce_nb, \
    int64_t *: shmemx_int64_xor_reduce_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_xor_reduce_scatter(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    unsigned char *: shmemx_uchar_xor_reduce_scatter, \
    unsigned short *: shmemx_ushort_xor_reduce_scatter, \
    unsigned int *: shmemx_uint_xor_reduce_scatter, \
    unsigned long *: shmemx_ulong_xor_reduce_scatter, \
    unsigned long long *: shmemx_ulonglong_xor_reduce_scatter, \
    int8_t *: shmemx_int8_xor_reduce_scatter, \
    int16_t *: shmemx_int16_xor_reduce_scatter, \
    int32_t *: shmemx_int32_xor_reduce_scatter, \
    int64_t *: shmemx_int64_xor_reduce_scatter, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_xor_reduce_scatter_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    unsigned char *: shmemx_uchar_xor_reduce_scatter_nb, \
    unsigned short *: shmemx_ushort_xor_reduce_scatter_nb, \
    unsigned int *: shmemx_uint_xor_reduce_scatter_nb, \
    unsigned long *: shmemx_ulong_xor_reduce_scatter_nb, \
    unsigned long long *: shmemx_ulonglong_xor_reduce_scatter_nb, \
    int8_t *: shmemx_int8_xor_reduce_scatter_nb, \
    int16_t *: shmemx_int16_xor_reduce_scatter_nb, \
    int32_t *: shmemx_int32_xor_reduce_scatter_nb, \
    int64_t *: shmemx_int64_xor_reduce_scatter_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_max_reduce_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_max_reduce_nb, \
    double *: shmemx_double_max_reduce_nb, \
    long double *: shmemx_longdouble_max_reduce_nb, \
    char *: shmemx_char_max_reduce_nb, \
    signed char *: shmemx_schar_max_reduce_nb, \
    short *: shmemx_short_max_reduce_nb, \
    int *: shmemx_int_max_reduce_nb, \
    long *: shmemx_long_max_reduce_nb, \
    long long *: shmemx_longlong_max_reduce_nb, \
    unsigned char *: shmemx_uchar_max_reduce_nb, \
    unsigned short *: shmemx_ushort_max_reduce_nb, \
    unsigned int *: shmemx_uint_max_reduce_nb, \
    unsigned long *: shmemx_ulong_max_reduce_nb, \
    unsigned long long *: shmemx_ulonglong_max_reduce_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_max_reduce_scatter(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_max_reduce_scatter, \
    double *: shmemx_double_max_reduce_scatter, \
    long double *: shmemx_longdouble_max_reduce_scatter, \
    char *: shmemx_char_max_reduce_scatter, \
    signed char *: shmemx_schar_max_reduce_scatter, \
    short *: shmemx_short_max_reduce_scatter, \
    int *: shmemx_int_max_reduce_scatter, \
    long *: shmemx_long_max_reduce_scatter, \
    long long *: shmemx_longlong_max_reduce_scatter, \
    unsigned char *: shmemx_uchar_max_reduce_scatter, \
    unsigned short *: shmemx_ushort_max_reduce_scatter, \
    unsigned int *: shmemx_uint_max_reduce_scatter, \
    unsigned long *: shmemx_ulong_max_reduce_scatter, \
    unsigned long long *: shmemx_ulonglong_max_reduce_scatter, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_max_reduce_scatter_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_max_reduce_scatter_nb, \
    double *: shmemx_double_max_reduce_scatter_nb, \
    long double *: shmemx_longdouble_max_reduce_scatter_nb, \
    char *: shmemx_char_max_reduce_scatter_nb, \
    signed char *: shmemx_schar_max_reduce_scatter_nb, \
    short *: shmemx_short_max_reduce_scatter_nb, \
    int *: shmemx_int_max_reduce_scatter_nb, \
    long *: shmemx_long_max_reduce_scatter_nb, \
    long long *: shmemx_longlong_max_reduce_scatter_nb, \
    unsigned char *: shmemx_uchar_max_reduce_scatter_nb, \
    unsigned short *: shmemx_ushort_max_reduce_scatter_nb, \
    unsigned int *: shmemx_uint_max_reduce_scatter_nb, \
    unsigned long *: shmemx_ulong_max_reduce_scatter_nb, \
    unsigned long long *: shmemx_ulonglong_max_reduce_scatter_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_min_reduce_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_min_reduce_nb, \
    double *: shmemx_double_min_reduce_nb, \
    long double *: shmemx_longdouble_min_reduce_nb, \
    char *: shmemx_char_min_reduce_nb, \
    signed char *: shmemx_schar_min_reduce_nb, \
    short *: shmemx_short_min_reduce_nb, \
    int *: shmemx_int_min_reduce_nb, \
    long *: shmemx_long_min_reduce_nb, \
    long long *: shmemx_longlong_min_reduce_nb, \
    unsigned char *: shmemx_uchar_min_reduce_nb, \
    unsigned short *: shmemx_ushort_min_reduce_nb, \
    unsigned int *: shmemx_uint_min_reduce_nb, \
    unsigned long *: shmemx_ulong_min_reduce_nb, \
    unsigned long long *: shmemx_ulonglong_min_reduce_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_min_reduce_scatter(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_min_reduce_scatter, \
    double *: shmemx_double_min_reduce_scatter, \
    long double *: shmemx_longdouble_min_reduce_scatter, \
    char *: shmemx_char_min_reduce_scatter, \
    signed char *: shmemx_schar_min_reduce_scatter, \
    short *: shmemx_short_min_reduce_scatter, \
    int *: shmemx_int_min_reduce_scatter, \
    long *: shmemx_long_min_reduce_scatter, \
    long long *: shmemx_longlong_min_reduce_scatter, \
    unsigned char *: shmemx_uchar_min_reduce_scatter, \
    unsigned short *: shmemx_ushort_min_reduce_scatter, \
    unsigned int *: shmemx_uint_min_reduce_scatter, \
    unsigned long *: shmemx_ulong_min_reduce_scatter, \
    unsigned long long *: shmemx_ulonglong_min_reduce_scatter, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_min_reduce_scatter_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_min_reduce_scatter_nb, \
    double *: shmemx_double_min_reduce_scatter_nb, \
    long double *: shmemx_longdouble_min_reduce_scatter_nb, \
    char *: shmemx_char_min_reduce_scatter_nb, \
    signed char *: shmemx_schar_min_reduce_scatter_nb, \
    short *: shmemx_short_min_reduce_scatter_nb, \
    int *: shmemx_int_min_reduce_scatter_nb, \
    long *: shmemx_long_min_reduce_scatter_nb, \
    long long *: shmemx_longlong_min_reduce_scatter_nb, \
    unsigned char *: shmemx_uchar_min_reduce_scatter_nb, \
    unsigned short *: shmemx_ushort_min_reduce_scatter_nb, \
    unsigned int *: shmemx_uint_min_reduce_scatter_nb, \
    unsigned long *: shmemx_ulong_min_reduce_scatter_nb, \
    unsigned long long *: shmemx_ulonglong_min_reduce_scatter_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_sum_reduce_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_sum_reduce_nb, \
    double *: shmemx_double_sum_reduce_nb, \
    long double *: shmemx_longdouble_sum_reduce_nb, \
    char *: shmemx_char_sum_reduce_nb, \
    signed char *: shmemx_schar_sum_reduce_nb, \
    short *: shmemx_short_sum_reduce_nb, \
    int *: shmemx_int_sum_reduce_nb, \
    long *: shmemx_long_sum_reduce_nb, \
    long long *: shmemx_longlong_sum_reduce_nb, \
    unsigned char *: shmemx_uchar_sum_reduce_nb, \
    unsigned short *: shmemx_ushort_sum_reduce_nb, \
    unsigned int *: shmemx_uint_sum_reduce_nb, \
    unsigned long *: shmemx_ulong_sum_reduce_nb, \
    unsigned long long *: shmemx_ulonglong_sum_reduce_nb, \
    symheap_complex_double *: shmemx_complexd_sum_reduce_nb, \
    symheap_complex_float *: shmemx_complexf_sum_reduce_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_sum_reduce_scatter(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_sum_reduce_scatter, \
    double *: shmemx_double_sum_reduce_scatter, \
    long double *: shmemx_longdouble_sum_reduce_scatter, \
    char *: shmemx_char_sum_reduce_scatter, \
    signed char *: shmemx_schar_sum_reduce_scatter, \
    short *: shmemx_short_sum_reduce_scatter, \
    int *: shmemx_int_sum_reduce_scatter, \
    long *: shmemx_long_sum_reduce_scatter, \
    long long *: shmemx_longlong_sum_reduce_scatter, \
    unsigned char *: shmemx_uchar_sum_reduce_scatter, \
    unsigned short *: shmemx_ushort_sum_reduce_scatter, \
    unsigned int *: shmemx_uint_sum_reduce_scatter, \
    unsigned long *: shmemx_ulong_sum_reduce_scatter, \
    unsigned long long *: shmemx_ulonglong_sum_reduce_scatter, \
    symheap_complex_double *: shmemx_complexd_sum_reduce_scatter, \
    symheap_complex_float *: shmemx_complexf_sum_reduce_scatter, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_sum_reduce_scatter_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_sum_reduce_scatter_nb, \
    double *: shmemx_double_sum_reduce_scatter_nb, \
    long double *: shmemx_longdouble_sum_reduce_scatter_nb, \
    char *: shmemx_char_sum_reduce_scatter_nb, \
    signed char *: shmemx_schar_sum_reduce_scatter_nb, \
    short *: shmemx_short_sum_reduce_scatter_nb, \
    int *: shmemx_int_sum_reduce_scatter_nb, \
    long *: shmemx_long_sum_reduce_scatter_nb, \
    long long *: shmemx_longlong_sum_reduce_scatter_nb, \
    unsigned char *: shmemx_uchar_sum_reduce_scatter_nb, \
    unsigned short *: shmemx_ushort_sum_reduce_scatter_nb, \
    unsigned int *: shmemx_uint_sum_reduce_scatter_nb, \
    unsigned long *: shmemx_ulong_sum_reduce_scatter_nb, \
    unsigned long long *: shmemx_ulonglong_sum_reduce_scatter_nb, \
    symheap_complex_double *: shmemx_complexd_sum_reduce_scatter_nb, \
    symheap_complex_float *: shmemx_complexf_sum_reduce_scatter_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_prod_reduce_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_prod_reduce_nb, \
    double *: shmemx_double_prod_reduce_nb, \
    long double *: shmemx_longdouble_prod_reduce_nb, \
    char *: shmemx_char_prod_reduce_nb, \
    signed char *: shmemx_schar_prod_reduce_nb, \
    short *: shmemx_short_prod_reduce_nb, \
    int *: shmemx_int_prod_reduce_nb, \
    long *: shmemx_long_prod_reduce_nb, \
    long long *: shmemx_longlong_prod_reduce_nb, \
    unsigned char *: shmemx_uchar_prod_reduce_nb, \
    unsigned short *: shmemx_ushort_prod_reduce_nb, \
    unsigned int *: shmemx_uint_prod_reduce_nb, \
    unsigned long *: shmemx_ulong_prod_reduce_nb, \
    unsigned long long *: shmemx_ulonglong_prod_reduce_nb, \
    symheap_complex_double *: shmemx_complexd_prod_reduce_nb, \
    symheap_complex_float *: shmemx_complexf_prod_reduce_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_prod_reduce_scatter(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_prod_reduce_scatter, \
    double *: shmemx_double_prod_reduce_scatter, \
    long double *: shmemx_longdouble_prod_reduce_scatter, \
    char *: shmemx_char_prod_reduce_scatter, \
    signed char *: shmemx_schar_prod_reduce_scatter, \
    short *: shmemx_short_prod_reduce_scatter, \
    int *: shmemx_int_prod_reduce_scatter, \
    long *: shmemx_long_prod_reduce_scatter, \
    long long *: shmemx_longlong_prod_reduce_scatter, \
    unsigned char *: shmemx_uchar_prod_reduce_scatter, \
    unsigned short *: shmemx_ushort_prod_reduce_scatter, \
    unsigned int *: shmemx_uint_prod_reduce_scatter, \
    unsigned long *: shmemx_ulong_prod_reduce_scatter, \
    unsigned long long *: shmemx_ulonglong_prod_reduce_scatter, \
    symheap_complex_double *: shmemx_complexd_prod_reduce_scatter, \
    symheap_complex_float *: shmemx_complexf_prod_reduce_scatter, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_prod_reduce_scatter_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_prod_reduce_scatter_nb, \
    double *: shmemx_double_prod_reduce_scatter_nb, \
    long double *: shmemx_longdouble_prod_reduce_scatter_nb, \
    char *: shmemx_char_prod_reduce_scatter_nb, \
    signed char *: shmemx_schar_prod_reduce_scatter_nb, \
    short *: shmemx_short_prod_reduce_scatter_nb, \
    int *: shmemx_int_prod_reduce_scatter_nb, \
    long *: shmemx_long_prod_reduce_scatter_nb, \
    long long *: shmemx_longlong_prod_reduce_scatter_nb, \
    unsigned char *: shmemx_uchar_prod_reduce_scatter_nb, \
    unsigned short *: shmemx_ushort_prod_reduce_scatter_nb, \
    unsigned int *: shmemx_uint_prod_reduce_scatter_nb, \
    unsigned long *: shmemx_ulong_prod_reduce_scatter_nb, \
    unsigned long long *: shmemx_ulonglong_prod_reduce_scatter_nb, \
    symheap_complex_double *: shmemx_complexd_prod_reduce_scatter_nb, \
    symheap_complex_float *: shmemx_complexf_prod_reduce_scatter_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_sum_inscan_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_sum_inscan_nb, \
    double *: shmemx_double_sum_inscan_nb, \
    long double *: shmemx_longdouble_sum_inscan_nb, \
    char *: shmemx_char_sum_inscan_nb, \
    signed char *: shmemx_schar_sum_inscan_nb, \
    short *: shmemx_short_sum_inscan_nb, \
    int *: shmemx_int_sum_inscan_nb, \
    long *: shmemx_long_sum_inscan_nb, \
    long long *: shmemx_longlong_sum_inscan_nb, \
    unsigned char *: shmemx_uchar_sum_inscan_nb, \
    unsigned short *: shmemx_ushort_sum_inscan_nb, \
    unsigned int *: shmemx_uint_sum_inscan_nb, \
    unsigned long *: shmemx_ulong_sum_inscan_nb, \
    unsigned long long *: shmemx_ulonglong_sum_inscan_nb, \
    symheap_complex_double *: shmemx_complexd_sum_inscan_nb, \
    symheap_complex_float *: shmemx_complexf_sum_inscan_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#define shmemx_sum_exscan_nb(...) _Generic(SYMHEAP_FIRST(__VA_ARGS__, 0), \
    shmem_team_t: _Generic(SYMHEAP_SECOND(__VA_ARGS__, 0, 0), \
    float *: shmemx_float_sum_exscan_nb, \
    double *: shmemx_double_sum_exscan_nb, \
    long double *: shmemx_longdouble_sum_exscan_nb, \
    char *: shmemx_char_sum_exscan_nb, \
    signed char *: shmemx_schar_sum_exscan_nb, \
    short *: shmemx_short_sum_exscan_nb, \
    int *: shmemx_int_sum_exscan_nb, \
    long *: shmemx_long_sum_exscan_nb, \
    long long *: shmemx_longlong_sum_exscan_nb, \
    unsigned char *: shmemx_uchar_sum_exscan_nb, \
    unsigned short *: shmemx_ushort_sum_exscan_nb, \
    unsigned int *: shmemx_uint_sum_exscan_nb, \
    unsigned long *: shmemx_ulong_sum_exscan_nb, \
    unsigned long long *: shmemx_ulonglong_sum_exscan_nb, \
    symheap_complex_double *: shmemx_complexd_sum_exscan_nb, \
    symheap_complex_float *: shmemx_complexf_sum_exscan_nb, \
    default: (struct shmem_has_no_routine_for_this_type *)0))(__VA_ARGS__)
#endif
