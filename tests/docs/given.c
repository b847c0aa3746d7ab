/* What the manual's C takes for granted. */
#include <shmemx.h>

void next_layer(void);

extern shmem_team_t row;
extern float *gradients, *input, *result;
extern size_t count, size;
extern int n;
extern void *buffer;
extern const char *source;
extern shmemx_grid_array_t y;

void manual(void) { BLOCKS }
