/* One kernel across the job, from C. With an argument, its footprint is too small. */
#include <shmemx.h>

#include "check.h"

enum { WIDTH = 100, HEIGHT = 12, CELLS = WIDTH * HEIGHT };

static const char source[] =
    "__global__ void shift(const int* in, int* out, int* least, int width) {\n"
    "  extern __shared__ int row[];\n"
    "  row[threadIdx.x] = in[(blockIdx.y + 1) % gridDim.y * width + threadIdx.x];\n"
    "  __syncthreads();\n"
    "  out[blockIdx.y * width + threadIdx.x] = row[width - 1 - threadIdx.x];\n"
    "  atomicMin(least, row[threadIdx.x]);\n"
    "}\n";

static shmemx_grid_array_t array(const char *name, size_t count) {
  void *memory = shmemx_device_malloc(count * sizeof(int));
  return shmemx_grid_array_create(SHMEM_TEAM_WORLD, name, memory, count, sizeof(int));
}

int main(int argc, char **argv) {
  (void)argv;
  start();
  shmemx_grid_kernel_t shift = shmemx_grid_compile(SHMEM_TEAM_WORLD, "shift.cu", source, "shift");
  shmemx_grid_array_t in = array("in", CELLS), out = array("out", CELLS), least = array("least", 1);
  int cells[CELLS], width = WIDTH, found;
  for (int i = 0; i < CELLS; i++) cells[i] = 600 - i;
  shmemx_grid_write(in, 0, me == 0 ? cells : NULL, CELLS, 0);

  const unsigned weights[] = {1, 0, 3};
  shmemx_grid_config_t config = {
      .grid = {1, HEIGHT}, .block = {WIDTH}, .shared_bytes = sizeof(int[WIDTH]), .weights = weights};
  shmemx_grid_footprint_t rows = {
      .shape = {WIDTH, HEIGHT}, .tile = {0, 1}, .halo = {0, 1}, .wraps = argc == 1};
  shmemx_grid_arg_t args[] = {{.mark = SHMEMX_GRID_READ, .array = in, .footprint = &rows},
                              {.mark = SHMEMX_GRID_WRITE, .array = out},
                              {.mark = SHMEMX_GRID_MIN, .array = least},
                              {.by_value = &width, .size = sizeof width}};
  CHECK(pes == 3);
  shmemx_grid_launch(shift, &config, args, 4);
  CHECK((shmemx_grid_moved_bytes(in) > 0) == (me == 2));

  shmemx_grid_read(out, 0, cells, CELLS);
  for (int i = 0; i < CELLS; i++)
    CHECK(cells[i] == 600 - ((i / WIDTH + 1) % HEIGHT * WIDTH + WIDTH - 1 - i % WIDTH));
  shmemx_grid_read(least, 0, &found, 1);
  CHECK(found == 601 - CELLS);
  /* Finalize destroys the others. */
  shmemx_grid_array_destroy(in);
  shmemx_grid_kernel_destroy(shift);
  return finish();
}
