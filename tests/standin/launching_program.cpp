// A user's program. It launches a kernel of its own, and calls gemm at each n that it is given.
#include <cublas_v2.h>

#include <cstdlib>
#include <vector>

#include "tests/standin/launch.hpp"

int main(int argc, char** argv) {
  // As the driver does in cuInit.
  void* injected = dlopen(std::getenv("CUDA_INJECTION64_PATH"), RTLD_NOW);
  if (!injected || reinterpret_cast<int (*)()>(dlsym(injected, "InitializeInjection"))() != 1)
    return 1;

  static cublasHandle_t handle = nullptr;
  cublasCreate_v2(&handle);
  for (int i = 1; i < argc; ++i) {
    standin::launch("own_softmax");
    const int n = std::atoi(argv[i]);
    const double one = 1;
    std::vector<double> row(n);
    if (cublasDgemm_v2(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, n, 1, &one, &one, 1, row.data(), 1,
                       &one, row.data(), 1) != CUBLAS_STATUS_SUCCESS)
      return 1;
  }
}
