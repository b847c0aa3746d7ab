//! Launching one kernel across a team.

use super::{Family, routines};

pub fn families() -> Vec<Family> {
    routines(&[
        (
            "shmemx_grid_array_t shmemx_grid_array_create(shmem_team_t team, const char *name, void *memory, size_t count, size_t size)",
            "grid::create_array(on, team, name, memory, (count, size))",
        ),
        (
            "void shmemx_grid_array_destroy(shmemx_grid_array_t array)",
            "grid::destroy(&grid::ARRAYS, \"array\", array)",
        ),
        (
            "void shmemx_grid_write(shmemx_grid_array_t array, size_t start, const void *source, size_t count, int root)",
            "grid::transfer(on, array, (start, count), (\"source\", source), Some(root))",
        ),
        (
            "void shmemx_grid_read(shmemx_grid_array_t array, size_t start, void *dest, size_t count)",
            "grid::transfer(on, array, (start, count), (\"dest\", dest), None)",
        ),
        (
            "uint64_t shmemx_grid_moved_bytes(shmemx_grid_array_t array)",
            "Ok(grid::find(&grid::ARRAYS, \"array\", array)?.moved())",
        ),
        (
            "shmemx_grid_kernel_t shmemx_grid_compile(shmem_team_t team, const char *file_name, const char *source, const char *name)",
            "grid::compile(on, team, [file_name, source, name])",
        ),
        (
            "void shmemx_grid_kernel_destroy(shmemx_grid_kernel_t kernel)",
            "grid::destroy(&grid::KERNELS, \"kernel\", kernel)",
        ),
        (
            "void shmemx_grid_launch(shmemx_grid_kernel_t kernel, const shmemx_grid_config_t *config, const shmemx_grid_arg_t *args, size_t count)",
            "grid::launch(kernel, config, args, count)",
        ),
    ])
}
