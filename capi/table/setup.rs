//! Start-up, queries, memory and contexts.

use super::{Family, routines};

pub fn families() -> Vec<Family> {
    let anytime = [
        ("void shmem_init(void)", "lifecycle::init()"),
        (
            "int shmem_init_thread(int requested, int *provided)",
            "lifecycle::init_thread(requested, provided)",
        ),
        ("int shmemx_get_uniqueid(shmemx_uniqueid_t *id)", "embedded::get_unique_id(id)"),
        (
            "int shmemx_init_uniqueid(const shmemx_uniqueid_t *id, int my_pe, int n_pes)",
            "embedded::by_unique_id(id, my_pe, n_pes)",
        ),
        (
            "int shmemx_init_allgather(int my_pe, int n_pes, shmemx_allgather_t allgather, void *arg)",
            "embedded::by_allgather(my_pe, n_pes, allgather, arg)",
        ),
        ("void start_pes(int npes)", "lifecycle::start_pes()"),
        ("void shmem_finalize(void)", "lifecycle::finalize()"),
        ("void shmem_global_exit(int status)", "lifecycle::global_exit(status)"),
        (
            "void shmem_query_initialized(int *initialized)",
            "output(\"initialized\", initialized, state::current().is_ok().into())",
        ),
        (
            "void shmem_query_thread(int *provided)",
            "output(\"provided\", provided, lifecycle::THREAD_MULTIPLE)",
        ),
        ("void shmem_info_get_version(int *major, int *minor)", "info::version(major, minor)"),
        ("void shmem_info_get_name(char *name)", "info::name(name)"),
        // The specification makes these do nothing: profilers replace the first, caches are coherent.
        ("void shmem_pcontrol(int level, ...)", "Ok(())"),
        ("void shmem_clear_cache_inv(void)", "Ok(())"),
        ("void shmem_set_cache_inv(void)", "Ok(())"),
        ("void shmem_clear_cache_line_inv(void *dest)", "Ok(())"),
        ("void shmem_set_cache_line_inv(void *dest)", "Ok(())"),
        ("void shmem_udcflush(void)", "Ok(())"),
        ("void shmem_udcflush_line(void *dest)", "Ok(())"),
        ("void shmem_ctx_destroy(shmem_ctx_t ctx)", "context::destroy(ctx)"),
        // A session is a hint, and no route has a use for it.
        (
            "void shmem_ctx_session_start(shmem_ctx_t ctx, long options, const shmem_ctx_session_config_t *config, long config_mask)",
            "Ok(())",
        ),
        ("void shmem_ctx_session_stop(shmem_ctx_t ctx)", "Ok(())"),
        ("void shmem_ctx_fence(shmem_ctx_t ctx)", "context::unless_invalid(ctx, Raw::fence)"),
        ("void shmem_ctx_quiet(shmem_ctx_t ctx)", "context::unless_invalid(ctx, Raw::quiet)"),
        (
            "void shmem_ctx_pe_quiet(shmem_ctx_t ctx, const int *target_pes, size_t npes)",
            "context::unless_invalid(ctx, |on| context::pe_quiet(on, target_pes, npes))",
        ),
    ];
    let (malloc, align) = (
        "memory::allocate(on, Host, size, 1, false)",
        "memory::allocate(on, Host, size, alignment, false)",
    );
    let (realloc, free) = ("memory::reallocate(on, ptr, size)", "memory::free(on, ptr)");
    let (rank, size) = ("Ok(on.pe().rank() as i32)", "Ok(on.pe().size() as i32)");
    let in_a_job = [
        ("int shmem_my_pe(void)", rank),
        ("int _my_pe(void)", rank),
        ("int shmem_n_pes(void)", size),
        ("int _num_pes(void)", size),
        ("int shmem_pe_accessible(int pe)", "Ok(on.check_pe(pe).is_ok().into())"),
        (
            "int shmem_addr_accessible(const void *addr, int pe)",
            "Ok((on.check_pe(pe).is_ok() && on.is_symmetric(addr)).into())",
        ),
        (
            "void *shmem_ptr(const void *dest, int pe)",
            "Ok(on.direct(dest, pe).unwrap_or_default())",
        ),
        ("void *shmem_malloc(size_t size)", malloc),
        ("void *shmalloc(size_t size)", malloc),
        // Every block suits atomics and signals equally.
        ("void *shmem_malloc_with_hints(size_t size, long hints)", malloc),
        (
            "void *shmem_calloc(size_t count, size_t size)",
            "memory::allocate(on, Host, count.saturating_mul(size), 1, true)",
        ),
        ("void *shmem_align(size_t alignment, size_t size)", align),
        ("void *shmemalign(size_t alignment, size_t size)", align),
        ("void *shmem_realloc(void *ptr, size_t size)", realloc),
        ("void *shrealloc(void *ptr, size_t size)", realloc),
        ("void shmem_free(void *ptr)", free),
        ("void shfree(void *ptr)", free),
        ("void *shmemx_device_malloc(size_t size)", "memory::allocate(on, Device, size, 1, false)"),
        (
            "void *shmemx_device_calloc(size_t count, size_t size)",
            "memory::allocate(on, Device, count.saturating_mul(size), 1, true)",
        ),
        (
            "void *shmemx_device_align(size_t alignment, size_t size)",
            "memory::allocate(on, Device, size, alignment, false)",
        ),
        (
            "int shmemx_buffer_register(void *buffer, size_t size)",
            "buffer::register(on, buffer, size)",
        ),
        ("void shmemx_buffer_unregister(void *buffer)", "on.unregister(buffer)"),
        (
            "void shmemx_query_counters(shmemx_counters_t *counters)",
            "buffer::query_counters(on, counters)",
        ),
        (
            "void *shmemx_kernel_handle(void)",
            "Ok(std::ptr::without_provenance_mut(on.pe().device()?.handle() as usize))",
        ),
        (
            "int shmem_ctx_create(long options, shmem_ctx_t *ctx)",
            "context::create(context::open(on, None, options), team::WORLD, ctx)",
        ),
        ("void shmem_fence(void)", "on.fence()"),
        ("void shmem_quiet(void)", "on.quiet()"),
        (
            "void shmem_pe_quiet(const int *target_pes, size_t npes)",
            "context::pe_quiet(on, target_pes, npes)",
        ),
        ("void shmem_barrier_all(void)", "on.pe().barrier()"),
    ];
    let anytime = routines(&anytime).into_iter().map(|family| Family { anytime: true, ..family });
    anytime.chain(routines(&in_a_job)).collect()
}
