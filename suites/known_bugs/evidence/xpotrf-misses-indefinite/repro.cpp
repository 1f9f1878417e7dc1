// cusolverDnXpotrf/n=8,type=D,matrix=indefinite
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-11.8/nvidia/cusolver/lib -Wl,-rpath,/opt/cuda-11.8/nvidia/cusolver/lib -l:libcusolver.so.11 -L/opt/cuda-11.8/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-11.8/nvidia/cublas/lib -l:libcublas.so.11 -l:libcublasLt.so.11
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cusolverDn.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cusolverDnContext;
struct cusolverDnParams;
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER = 0 };
enum cudaDataType_t { CUDA_R_64F = 1 };
extern "C" {
int cusolverDnCreate(cusolverDnContext** handle);
int cusolverDnSetStream(cusolverDnContext* handle, CUstream_st* streamId);
int cusolverDnCreateParams(cusolverDnParams** params);
int cusolverDnXpotrf_bufferSize(cusolverDnContext* handle, cusolverDnParams* params,
    cublasFillMode_t uplo, long n, cudaDataType_t dataTypeA, const void* A, long lda,
    cudaDataType_t computeType, size_t* workspaceInBytesOnDevice,
    size_t* workspaceInBytesOnHost);
int cusolverDnXpotrf(cusolverDnContext* handle, cusolverDnParams* params, cublasFillMode_t uplo,
    long n, cudaDataType_t dataTypeA, void* A, long lda, cudaDataType_t computeType,
    void* bufferOnDevice, size_t workspaceInBytesOnDevice, void* bufferOnHost,
    size_t workspaceInBytesOnHost, int* info);
int cusolverDnDestroyParams(cusolverDnParams* params);
}
#endif

using namespace check;

void test() {
  cusolverDnContext* handle = nullptr;
  SET_UP(cusolverDnCreate(&handle));
  SET_UP(cusolverDnSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<double> A("A", {.rows = 8, .cols = 8, .ld = 8, .reads = lower, .writes = lower}, {
      15.173460078668969, 0.6185124034395588, -0.7997912730426375, 0.06280846162700038,
      0.3715780341125048, -0.1974791266881053, -0.03271866035837867, -0.9945753171253109,
      0.6185124034395588, 15.575436060654926, -0.9937979712969389, 0.7557895032203332,
      0.22063609109212634, -0.9488810733777693, -0.44395702237635803, -0.17081931155688368,
      -0.7997912730426375, -0.9937979712969389, 16.265175747925223, 0.7621579258519322,
      -0.0721890855265439, 0.2195479870348367, 0.10887890144970269, -0.7410236258764875,
      0.06280846162700038, 0.7557895032203332, 0.7621579258519322, 16.383509702931452,
      0.07066617121206709, 0.02975357623882746, 0.5463641969291011, 0.4398478170248683,
      0.3715780341125048, 0.22063609109212634, -0.0721890855265439, 0.07066617121206709,
      -15.301838842523656, -0.6196633924884238, 0.39348225779361967, 0.4665407063901468,
      -0.1974791266881053, -0.9488810733777693, 0.2195479870348367, 0.02975357623882746,
      -0.6196633924884238, 15.792704158844991, -0.5245249439352524, -0.9392998114157067,
      -0.03271866035837867, -0.44395702237635803, 0.10887890144970269, 0.5463641969291011,
      0.39348225779361967, -0.5245249439352524, 16.784131602652252, 0.37042724047611175,
      -0.9945753171253109, -0.17081931155688368, -0.7410236258764875, 0.4398478170248683,
      0.4665407063901468, -0.9392998114157067, 0.37042724047611175, 16.652236041961014,
  });
  Buffer<int> info("info", {.writes = all});

  cusolverDnParams* params = nullptr;
  CALL(cusolverDnCreateParams(&params));
  size_t workspaceInBytesOnDevice = -1;
  size_t workspaceInBytesOnHost = -1;
  CALL(cusolverDnXpotrf_bufferSize(handle, params, CUBLAS_FILL_MODE_LOWER, /*n=*/8, CUDA_R_64F, A,
      /*lda=*/8, CUDA_R_64F, &workspaceInBytesOnDevice, &workspaceInBytesOnHost));
  auto bufferOnDevice = workspace<char>("bufferOnDevice", workspaceInBytesOnDevice);
  auto bufferOnHost = workspace<char>("bufferOnHost", workspaceInBytesOnHost, /*on_host=*/true);
  CALL(cusolverDnXpotrf(handle, params, CUBLAS_FILL_MODE_LOWER, /*n=*/8, CUDA_R_64F, A, /*lda=*/8,
      CUDA_R_64F, bufferOnDevice, workspaceInBytesOnDevice, bufferOnHost, workspaceInBytesOnHost,
      info));
  fetch(A, info, bufferOnDevice, bufferOnHost);
  CALL(cusolverDnDestroyParams(params));

  const Matrix hermitian_from_A = hermitian_from(A.before(), lower);
  expect("info", one_of(info.after(), cholesky_infos(hermitian_from_A, 4.440892098500626e-16)));
  const Matrix triangle_A = triangle(A.after(), lower);
  if (info.after().integer() == 0)
    expect("residual", near(triangle_A * adjoint(triangle_A), hermitian_from_A,
        {.threshold = 30, .unit = 8 * 0x1p-53}));
  if (info.after().integer() == 0)
    expect("diagonal", positive(diagonal_of(triangle_A)));
}

int main() { run(test); }
