// Wrong programs whose kernels never end, for 4 PEs; two whose kernels trap; and `traffic`, which is right.
//
// usage: hangs CASE
#include <nvshmem.h>
#include <nvshmemx.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

__global__ void wait_for_word(int* word) {
  if (blockIdx.x == 1 && threadIdx.x >= 5) nvshmem_int_wait_until(word, NVSHMEM_CMP_LT, -7);
}

__global__ void wait_for_any(int* words) {
  const int ignored[3] = {1, 0, 0};
  nvshmem_int_wait_until_any(words, 3, ignored, NVSHMEM_CMP_EQ, 1);
}

__global__ void wait_for_each(int* words) { nvshmem_int_wait_until(words + threadIdx.x, NVSHMEM_CMP_EQ, 1); }

__global__ void meet(int times) {
  for (int i = 0; i < times; ++i) nvshmem_barrier_all();
}

__global__ void hog(volatile int* running) {
  for (*running = 1;;) __nanosleep(100000);
}

__global__ void keep_asking(int* word, int pe) {
  for (;;) nvshmem_int_g(word, pe);
}

// Over TCP, with one multiprocessor each. PE 0's is never free, and PE 1's kernel asks PE 3, which stops.
void obstacles(int me, int* words) {
  int* running;
  cudaMallocManaged(&running, sizeof(int));
  *running = 0;
  if (me == 0) {
    hog<<<1, 1>>>(running);
    while (!*static_cast<volatile int*>(running)) usleep(1000);
    nvshmem_int_atomic_fetch_inc(words, 0);
  }
  if (me == 1) keep_asking<<<1, 1>>>(words, 3);
  if (me == 3) raise(SIGSTOP);
  for (;;) pause();
}

__global__ void put_to(int* word) { nvshmem_int_p(word, 1, 0); }

__global__ void pass_on(int* words) {
  const int next = (nvshmem_my_pe() + 1) % nvshmem_n_pes();
  nvshmem_int_put(words + 100, words, 25, next);
  nvshmem_int_p(words + 99, 1, next);
  nvshmem_quiet();
}

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  nvshmem_init();
  const int me = nvshmem_my_pe();
  int* words = static_cast<int*>(nvshmem_calloc(128, sizeof(int)));
  if (strcmp(argv[1], "kinds") == 0) {
    meet<<<1, 1>>>(me == 3 ? 3 : 2);
    if (me == 0) wait_for_word<<<2, 8>>>(words);
    if (me == 1) wait_for_any<<<1, 1>>>(words);
    if (me == 2) nvshmemx_signal_wait_until_on_stream(reinterpret_cast<uint64_t*>(words), NVSHMEM_CMP_GE, 9, 0);
    if (me != 2) cudaDeviceSynchronize();
  } else if (strcmp(argv[1], "many") == 0) {
    // No host is in a wait of the library, so only the kernels can run out of time.
    wait_for_each<<<1, 128>>>(words);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  } else if (strcmp(argv[1], "obstacles") == 0) {
    obstacles(me, words);
  } else if (strcmp(argv[1], "killed") == 0) {
    // As most programs do, it exits at the first error of CUDA's.
    if (me == 2) raise(SIGKILL);
    wait_for_any<<<1, 1>>>(words);
    if (cudaDeviceSynchronize() != cudaSuccess) return 3;
  } else if (strcmp(argv[1], "overrun") == 0) {
    if (me == 1) put_to<<<1, 1>>>(words + 128);
    if (cudaDeviceSynchronize() != cudaSuccess) _exit(3);
  } else {
    pass_on<<<1, 1>>>(words);
  }
  nvshmem_finalize();
}
