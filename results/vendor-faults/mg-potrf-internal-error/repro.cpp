// cusolverMgPotrf/n=17,type=D,devices=2,block=4,matrix=indefinite
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/usr/local/cuda-13.0/targets/x86_64-linux/lib -Wl,-rpath,/usr/local/cuda-13.0/targets/x86_64-linux/lib -l:libcusolverMg.so.12 -l:libcublas.so.13 -l:libcublasLt.so.13 -l:libnvJitLink.so.13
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
  Buffer<int> deviceId("deviceId", {.rows = 2, .reads = all, .on_host = true}, every_entry(0));
  Buffer<double> A("A", {.rows = 17, .cols = 17, .ld = 17, .reads = all, .on_host = true},
      npy<double>("A.npy"));
  Buffer<double> A_parts("A_parts", {.rows = 17, .cols = 24, .reads = all, .writes = all},
      npy<double>("A_parts.npy"));
  Buffer<int> info("info", {.writes = all, .on_host = true});
  Buffer<int> status("status", {.writes = all, .on_host = true});

  cusolverMgContext* handle = nullptr;
  CALL(cusolverMgCreate(&handle));
  CALL(cusolverMgDeviceSelect(handle, /*nbDevices=*/2, deviceId));
  void* grid = nullptr;
  CALL(cusolverMgCreateDeviceGrid(&grid, /*numRowDevices=*/1, /*numColDevices=*/2, deviceId,
      CUDALIBMG_GRID_MAPPING_COL_MAJOR));
  void* descrA = nullptr;
  CALL(cusolverMgCreateMatrixDesc(&descrA, /*numRows=*/17, /*numCols=*/17, /*rowBlockSize=*/17,
      /*colBlockSize=*/4, CUDA_R_64F, grid));
  long lwork = -1;
  CALL(cusolverMgPotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, /*N=*/17, A_parts.parts(2),
      /*IA=*/1, /*JA=*/1, descrA, CUDA_R_64F, &lwork));
  auto array_d_work = workspace<double>("array_d_work", 2 * ((lwork + 63) / 64 * 64));
  keep_status(status, {7}, cusolverMgPotrf(handle, CUBLAS_FILL_MODE_LOWER, /*N=*/17,
      A_parts.parts(2), /*IA=*/1, /*JA=*/1, descrA, CUDA_R_64F, array_d_work.parts(2), lwork,
      info));
  wait_for_every_stream();
  fetch(deviceId, A, A_parts, info, status, array_d_work);
  CALL(cusolverMgDestroyMatrixDesc(descrA));
  CALL(cusolverMgDestroyGrid(grid));
  CALL(cusolverMgDestroy(handle));

  expect("around-A", equal(around_window(A_parts.after(), 2, 4, 0, 0, 17, all),
      around_window(A_parts.before(), 2, 4, 0, 0, 17, all)));
  expect("success", equal(status.after(), 0));
  const Matrix hermitian_from_A = hermitian_from(A.before(), lower);
  expect("info", one_of(info.after(), cholesky_infos(hermitian_from_A, 4.440892098500626e-16)));
  const Matrix triangle_A_parts =
      triangle(window_of(A_parts.after(), 2, 4, 0, 0, 17), lower);
  if (info.after().integer() == 0)
    expect("residual", near(triangle_A_parts * adjoint(triangle_A_parts), hermitian_from_A,
        {.threshold = 30, .unit = 17 * 0x1p-53}));
  if (info.after().integer() == 0)
    expect("diagonal", positive(diagonal_of(triangle_A_parts)));
  expect("upper-triangle", equal(around_window(A_parts.after(), 2, 4, 0, 0, 17, lower),
      around_window(A_parts.before(), 2, 4, 0, 0, 17, lower)));
}

int main() { run(test); }
