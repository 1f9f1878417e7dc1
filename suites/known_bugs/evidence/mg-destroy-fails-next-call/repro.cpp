// cusolverMgGetrf/m=8,n=8,type=D,block=8,earlier_handle=yes
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-12.4/nvidia/cusolver/lib -Wl,-rpath,/opt/cuda-12.4/nvidia/cusolver/lib -l:libcusolverMg.so.11 -L/opt/cuda-12.4/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-12.4/nvidia/cublas/lib -l:libcublas.so.12 -l:libcublasLt.so.12 -L/opt/cuda-12.4/nvidia/nvjitlink/lib -Wl,-rpath,/opt/cuda-12.4/nvidia/nvjitlink/lib -l:libnvJitLink.so.12
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cusolverMg.h>
#else  // wheels and conda packages may lack them
struct cusolverMgContext;
enum cudaDataType_t { CUDA_R_64F = 1 };
enum cusolverMgGridMapping_t { CUDALIBMG_GRID_MAPPING_COL_MAJOR = 0 };
extern "C" {
int cusolverMgCreate(cusolverMgContext** handle);
int cusolverMgDeviceSelect(cusolverMgContext* handle, int nbDevices, int* deviceId);
int cusolverMgDestroy(cusolverMgContext* handle);
int cusolverMgCreateDeviceGrid(void** grid, int numRowDevices, int numColDevices,
    const int* deviceId, cusolverMgGridMapping_t mapping);
int cusolverMgCreateMatrixDesc(void** desc, long numRows, long numCols, long rowBlockSize,
    long colBlockSize, cudaDataType_t dataType, void* grid);
int cusolverMgGetrf_bufferSize(cusolverMgContext* handle, int M, int N, void** array_d_A,
    int IA, int JA, void* descrA, int** array_d_IPIV, cudaDataType_t computeType, long* lwork);
int cusolverMgGetrf(cusolverMgContext* handle, int M, int N, void** array_d_A, int IA, int JA,
    void* descrA, int** array_d_IPIV, cudaDataType_t computeType, void** array_d_work,
    long lwork, int* info);
int cusolverMgDestroyMatrixDesc(void* desc);
int cusolverMgDestroyGrid(void* grid);
}
#endif

using namespace check;

void test() {

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<int> deviceId("deviceId", {.reads = all, .on_host = true}, every_entry(0));
  Buffer<double> A("A", {.rows = 8, .cols = 8, .ld = 8, .reads = all, .on_host = true}, {
      -0.826539921331032, 0.4900843320899402, 0.6744608418318951, 0.001235212264092178,
      -0.5381408924097226, 0.38339453971108095, 0.457613243983537, 0.03759976394824571,
      0.6185124034395588, -0.42456393934507464, -0.3823283671934623, -0.9769333064825849,
      -0.8449901683610888, -0.5038580095101699, 0.14079895853943802, 0.7433654849308367,
      -0.7997912730426375, -0.9937979712969389, 0.2651757479252237, 0.7491159361871529,
      0.3907937010752056, -0.6282840475413589, 0.018577510778061468, -0.10327834301997085,
      0.06280846162700038, 0.7557895032203332, 0.7621579258519322, 0.38350970293145314,
      -0.7504908418620009, -0.13370304130342814, -0.32753272843456327, -0.40735581150270517,
      0.3715780341125048, 0.22063609109212634, -0.0721890855265439, 0.07066617121206709,
      -0.6981611574763433, -0.6504603676440659, 0.8591505153862045, -0.5285041116194162,
      -0.1974791266881053, -0.9488810733777693, 0.2195479870348367, 0.02975357623882746,
      -0.6196633924884238, -0.20729584115500832, -0.7264976294825998, -0.284344622369856,
      -0.03271866035837867, -0.44395702237635803, 0.10887890144970269, 0.5463641969291011,
      0.39348225779361967, -0.5245249439352524, 0.7841316026522505, 0.1341513117624975,
      -0.9945753171253109, -0.17081931155688368, -0.7410236258764875, 0.4398478170248683,
      0.4665407063901468, -0.9392998114157067, 0.37042724047611175, 0.6522360419610149,
  });
  Buffer<double> A_parts("A_parts", {.rows = 8, .cols = 8, .reads = all, .writes = all}, {
      -0.826539921331032, 0.4900843320899402, 0.6744608418318951, 0.001235212264092178,
      -0.5381408924097226, 0.38339453971108095, 0.457613243983537, 0.03759976394824571,
      0.6185124034395588, -0.42456393934507464, -0.3823283671934623, -0.9769333064825849,
      -0.8449901683610888, -0.5038580095101699, 0.14079895853943802, 0.7433654849308367,
      -0.7997912730426375, -0.9937979712969389, 0.2651757479252237, 0.7491159361871529,
      0.3907937010752056, -0.6282840475413589, 0.018577510778061468, -0.10327834301997085,
      0.06280846162700038, 0.7557895032203332, 0.7621579258519322, 0.38350970293145314,
      -0.7504908418620009, -0.13370304130342814, -0.32753272843456327, -0.40735581150270517,
      0.3715780341125048, 0.22063609109212634, -0.0721890855265439, 0.07066617121206709,
      -0.6981611574763433, -0.6504603676440659, 0.8591505153862045, -0.5285041116194162,
      -0.1974791266881053, -0.9488810733777693, 0.2195479870348367, 0.02975357623882746,
      -0.6196633924884238, -0.20729584115500832, -0.7264976294825998, -0.284344622369856,
      -0.03271866035837867, -0.44395702237635803, 0.10887890144970269, 0.5463641969291011,
      0.39348225779361967, -0.5245249439352524, 0.7841316026522505, 0.1341513117624975,
      -0.9945753171253109, -0.17081931155688368, -0.7410236258764875, 0.4398478170248683,
      0.4665407063901468, -0.9392998114157067, 0.37042724047611175, 0.6522360419610149,
  });
  Buffer<int> IPIV("IPIV", {.cols = 8, .reads = all, .writes = all}, every_entry(-1000000000));
  Buffer<int> info("info", {.writes = all, .on_host = true});

  cusolverMgContext* handle2 = nullptr;
  CALL(cusolverMgCreate(&handle2));
  CALL(cusolverMgDeviceSelect(handle2, /*nbDevices=*/1, deviceId));
  CALL(cusolverMgDestroy(handle2));
  cusolverMgContext* handle = nullptr;
  CALL(cusolverMgCreate(&handle));
  CALL(cusolverMgDeviceSelect(handle, /*nbDevices=*/1, deviceId));
  void* grid = nullptr;
  CALL(cusolverMgCreateDeviceGrid(&grid, /*numRowDevices=*/1, /*numColDevices=*/1, deviceId,
      CUDALIBMG_GRID_MAPPING_COL_MAJOR));
  void* descrA = nullptr;
  CALL(cusolverMgCreateMatrixDesc(&descrA, /*numRows=*/8, /*numCols=*/8, /*rowBlockSize=*/8,
      /*colBlockSize=*/8, CUDA_R_64F, grid));
  long lwork = -1;
  CALL(cusolverMgGetrf_bufferSize(handle, /*M=*/8, /*N=*/8, A_parts.parts(1), /*IA=*/1, /*JA=*/1,
      descrA, IPIV.parts(1), CUDA_R_64F, &lwork));
  auto array_d_work = workspace<double>("array_d_work", 1 * ((lwork + 63) / 64 * 64));
  CALL(cusolverMgGetrf(handle, /*M=*/8, /*N=*/8, A_parts.parts(1), /*IA=*/1, /*JA=*/1, descrA,
      IPIV.parts(1), CUDA_R_64F, array_d_work.parts(1), lwork, info));
  wait_for_every_stream();
  fetch(deviceId, A, A_parts, IPIV, info, array_d_work);
  CALL(cusolverMgDestroyMatrixDesc(descrA));
  CALL(cusolverMgDestroyGrid(grid));
  CALL(cusolverMgDestroy(handle));

  const Matrix window_of_A_parts = window_of(A_parts.after(), 1, 8, 0, 0, 8);
  expect("lu-info", equal(info.after(), lu_info(A.before(), window_of_A_parts)));
  expect("lu-residual", near(unit_lower_factor(window_of_A_parts, 0) * upper_factor(window_of_A_parts, 0),
      swap_rows(A.before(), transpose(window_of(IPIV.after(), 1, 8, 0, 0, 8))),
      {.threshold = 30, .unit = 8 * 0x1p-53}));
  expect("around-A", equal(around_window(A_parts.after(), 1, 8, 0, 0, 8, all),
      around_window(A_parts.before(), 1, 8, 0, 0, 8, all)));
  expect("multipliers", at_most(unit_lower_factor(window_of_A_parts, 0), 1.0000000000000009));
  expect("around-IPIV", equal(around_window(IPIV.after(), 1, 8, 0, 0, 8, all),
      around_window(IPIV.before(), 1, 8, 0, 0, 8, all)));
}

int main() { run(test); }
