// cusolverMgPotrf/n=3,type=D
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-13.5/nvidia/cu13/lib -Wl,-rpath,/opt/cuda-13.5/nvidia/cu13/lib -l:libcusolverMg.so.12 -l:libcusparse.so.12 -l:libcublas.so.13 -l:libcublasLt.so.13 -l:libnvJitLink.so.13
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cusolverMg.h>
#else  // wheels and conda packages may lack them
struct cusolverMgContext;
enum cublasFillMode_t { CUBLAS_FILL_MODE_LOWER = 0 };
enum cudaDataType_t { CUDA_R_64F = 1 };
enum cusolverMgGridMapping_t { CUDALIBMG_GRID_MAPPING_COL_MAJOR = 0 };
extern "C" {
int cusolverMgCreate(cusolverMgContext** handle);
int cusolverMgDeviceSelect(cusolverMgContext* handle, int nbDevices, int* deviceId);
int cusolverMgCreateDeviceGrid(void** grid, int numRowDevices, int numColDevices,
    const int* deviceId, cusolverMgGridMapping_t mapping);
int cusolverMgCreateMatrixDesc(void** desc, long numRows, long numCols, long rowBlockSize,
    long colBlockSize, cudaDataType_t dataType, void* grid);
int cusolverMgPotrf_bufferSize(cusolverMgContext* handle, cublasFillMode_t uplo, int N,
    void** array_d_A, int IA, int JA, void* descrA, cudaDataType_t computeType, long* lwork);
int cusolverMgPotrf(cusolverMgContext* handle, cublasFillMode_t uplo, int N, void** array_d_A,
    int IA, int JA, void* descrA, cudaDataType_t computeType, void** array_d_work, long lwork,
    int* h_info);
int cusolverMgDestroyMatrixDesc(void* desc);
int cusolverMgDestroyGrid(void* grid);
int cusolverMgDestroy(cusolverMgContext* handle);
}
#endif

using namespace check;

void test() {

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<int> deviceId("deviceId", {.reads = all, .on_host = true}, every_entry(0));
  Buffer<double> A("A", {.rows = 3, .cols = 3, .ld = 3, .reads = all, .on_host = true}, {
      5.173460078668968, 0.6185124034395588, -0.7997912730426375,
      0.6185124034395588, 6.371578034112504, -0.1974791266881053,
      -0.7997912730426375, -0.1974791266881053, 6.49008433208994,
  });
  Buffer<double> A_parts("A_parts", {.rows = 3, .cols = 32, .reads = all, .writes = all}, {
      5.173460078668968, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000,
      -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000,
      -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000,
      -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000,
      -1000000000, -1000000000, -1000000000, -1000000000, -1000000000,
      0.6185124034395588, 6.371578034112504, -1000000000, -1000000000, -1000000000, -1000000000,
      -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000,
      -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000,
      -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000,
      -1000000000, -1000000000, -1000000000, -1000000000, -1000000000,
      -0.7997912730426375, -0.1974791266881053, 6.49008433208994, -1000000000, -1000000000,
      -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000,
      -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000,
      -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000,
      -1000000000, -1000000000, -1000000000, -1000000000, -1000000000, -1000000000,
  });
  Buffer<int> info("info", {.writes = all, .on_host = true});
  Buffer<int> status("status", {.writes = all, .on_host = true});

  cusolverMgContext* handle = nullptr;
  CALL(cusolverMgCreate(&handle));
  CALL(cusolverMgDeviceSelect(handle, /*nbDevices=*/1, deviceId));
  void* grid = nullptr;
  CALL(cusolverMgCreateDeviceGrid(&grid, /*numRowDevices=*/1, /*numColDevices=*/1, deviceId,
      CUDALIBMG_GRID_MAPPING_COL_MAJOR));
  void* descrA = nullptr;
  CALL(cusolverMgCreateMatrixDesc(&descrA, /*numRows=*/3, /*numCols=*/3, /*rowBlockSize=*/3,
      /*colBlockSize=*/32, CUDA_R_64F, grid));
  long lwork = -1;
  CALL(cusolverMgPotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, /*N=*/3, A_parts.parts(1),
      /*IA=*/1, /*JA=*/1, descrA, CUDA_R_64F, &lwork));
  auto array_d_work = workspace<double>("array_d_work", 1 * ((lwork + 63) / 64 * 64));
  keep_status(status, {7}, cusolverMgPotrf(handle, CUBLAS_FILL_MODE_LOWER, /*N=*/3,
      A_parts.parts(1), /*IA=*/1, /*JA=*/1, descrA, CUDA_R_64F, array_d_work.parts(1), lwork,
      info));
  wait_for_every_stream();
  fetch(deviceId, A, A_parts, info, status, array_d_work);
  CALL(cusolverMgDestroyMatrixDesc(descrA));
  CALL(cusolverMgDestroyGrid(grid));
  CALL(cusolverMgDestroy(handle));

  expect("around-A", equal(around_window(A_parts.after(), 1, 32, 0, 0, 3, all),
      around_window(A_parts.before(), 1, 32, 0, 0, 3, all)));
  expect("success", equal(status.after(), 0));
  const Matrix hermitian_from_A = hermitian_from(A.before(), lower);
  expect("info", one_of(info.after(), cholesky_infos(hermitian_from_A, 4.440892098500626e-16)));
  const Matrix triangle_A_parts =
      triangle(window_of(A_parts.after(), 1, 32, 0, 0, 3), lower);
  if (info.after().integer() == 0)
    expect("residual", near(triangle_A_parts * adjoint(triangle_A_parts), hermitian_from_A,
        {.threshold = 30, .unit = 3 * 0x1p-53}));
  if (info.after().integer() == 0)
    expect("diagonal", positive(diagonal_of(triangle_A_parts)));
  expect("upper-triangle", equal(around_window(A_parts.after(), 1, 32, 0, 0, 3, lower),
      around_window(A_parts.before(), 1, 32, 0, 0, 3, lower)));
}

int main() { run(test); }
