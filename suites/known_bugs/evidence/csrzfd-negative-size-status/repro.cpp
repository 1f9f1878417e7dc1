// cusolverSpDcsrzfdHost/n=5,illegal=n
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-11.8/nvidia/cusolver/lib -Wl,-rpath,/opt/cuda-11.8/nvidia/cusolver/lib -l:libcusolver.so.11 -L/opt/cuda-11.8/nvidia/cusparse/lib -Wl,-rpath,/opt/cuda-11.8/nvidia/cusparse/lib -l:libcusparse.so.11 -L/opt/cuda-11.8/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-11.8/nvidia/cublas/lib -l:libcublas.so.11 -l:libcublasLt.so.11
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cusolverSp.h>
#include <cusolverSp_LOWLEVEL_PREVIEW.h>
#include <cusparse.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cusolverSpContext;
struct cusparseMatDescr;
enum cusparseIndexBase_t { CUSPARSE_INDEX_BASE_ZERO = 0 };
extern "C" {
int cusolverSpCreate(cusolverSpContext** handle);
int cusolverSpSetStream(cusolverSpContext* handle, CUstream_st* streamId);
int cusparseCreateMatDescr(cusparseMatDescr** descrA);
int cusparseSetMatIndexBase(cusparseMatDescr* descrA, cusparseIndexBase_t base);
int cusolverSpDcsrzfdHost(cusolverSpContext* handle, int n, int nnz, cusparseMatDescr* descrA,
    const double* csrValA, const int* csrRowPtrA, const int* csrColIndA, int* P, int* numnz);
int cusparseDestroyMatDescr(cusparseMatDescr* descrA);
}
#endif

using namespace check;

void test() {
  cusolverSpContext* handle = nullptr;
  SET_UP(cusolverSpCreate(&handle));
  SET_UP(cusolverSpSetStream(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<int> csrRowPtr("csrRowPtr", {.rows = 6, .reads = all, .on_host = true}, {
      0, 4, 5, 7, 11, 12,
  });
  Buffer<int> csrColInd("csrColInd", {.rows = 12, .reads = all, .on_host = true}, {
      0, 2, 3, 4, 1, 1, 2, 0, 1, 3, 4, 4,
  });
  Buffer<double> csrVal("csrVal", {.rows = 12, .reads = all, .on_host = true}, every_entry(1));
  Buffer<int> P("P", {.rows = 5, .writes = all, .on_host = true});
  Buffer<int> numnz("numnz", {.writes = all, .on_host = true});

  cusparseMatDescr* descrA = nullptr;
  CALL(cusparseCreateMatDescr(&descrA));
  CALL(cusparseSetMatIndexBase(descrA, CUSPARSE_INDEX_BASE_ZERO));
  require_refusal(/*INVALID_VALUE=*/3, cusolverSpDcsrzfdHost(handle, /*n=*/-1, /*nnz=*/12, descrA,
      csrVal, csrRowPtr, csrColInd, P, numnz));
  fetch(csrRowPtr, csrColInd, csrVal, P, numnz);
  CALL(cusparseDestroyMatDescr(descrA));

}

int main() { run(test); }
