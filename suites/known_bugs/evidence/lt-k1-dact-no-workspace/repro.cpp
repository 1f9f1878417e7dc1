// cublasLtMatmul/m=128,n=128,k=1,types=f16_f16_f32,workspace=0,epilogue=drelu
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed -L/opt/cuda-11.8/nvidia/cublas/lib -Wl,-rpath,/opt/cuda-11.8/nvidia/cublas/lib -l:libcublasLt.so.11
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cublasLt.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cublasLtContext;
struct cublasLtMatmulAlgo_t;
struct cublasLtMatmulDescOpaque_t;
struct cublasLtMatrixLayoutOpaque_t;
enum { CUBLASLT_EPILOGUE_DRELU = 136, CUBLAS_OP_N = 0 };
enum cublasComputeType_t { CUBLAS_COMPUTE_32F = 68 };
enum cublasLtMatmulDescAttributes_t { CUBLASLT_MATMUL_DESC_EPILOGUE = 7,
    CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD = 12, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER = 11,
    CUBLASLT_MATMUL_DESC_TRANSA = 3, CUBLASLT_MATMUL_DESC_TRANSB = 4 };
enum cudaDataType_t { CUDA_R_16F = 2, CUDA_R_32F = 0 };
extern "C" {
int cublasLtCreate(cublasLtContext** lightHandle);
int cublasLtMatmulDescCreate(cublasLtMatmulDescOpaque_t** matmulDesc,
    cublasComputeType_t computeType, cudaDataType_t scaleType);
int cublasLtMatmulDescSetAttribute(cublasLtMatmulDescOpaque_t* matmulDesc,
    cublasLtMatmulDescAttributes_t attr, const void* buf, size_t sizeInBytes);
int cublasLtMatrixLayoutCreate(cublasLtMatrixLayoutOpaque_t** matLayout, cudaDataType_t type,
    size_t rows, size_t cols, long ld);
int cublasLtMatmul(cublasLtContext* lightHandle, cublasLtMatmulDescOpaque_t* computeDesc,
    const void* alpha, const void* A, cublasLtMatrixLayoutOpaque_t* Adesc, const void* B,
    cublasLtMatrixLayoutOpaque_t* Bdesc, const void* beta, const void* C,
    cublasLtMatrixLayoutOpaque_t* Cdesc, void* D, cublasLtMatrixLayoutOpaque_t* Ddesc,
    const cublasLtMatmulAlgo_t* algo, void* workspace, size_t workspaceSizeInBytes,
    CUstream_st* stream);
int cublasLtMatrixLayoutDestroy(cublasLtMatrixLayoutOpaque_t* matLayout);
int cublasLtMatmulDescDestroy(cublasLtMatmulDescOpaque_t* matmulDesc);
}
#endif

using namespace check;

void test() {
  cublasLtContext* handle = nullptr;
  SET_UP(cublasLtCreate(&handle));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<float> alpha("alpha", {.reads = all, .on_host = true}, every_entry(1));
  Buffer<float> beta("beta", {.reads = all, .on_host = true}, every_entry(0));
  Buffer<Half> A("A", {.rows = 128, .cols = 1, .ld = 128, .reads = all}, {
      -0.82666015625, 0.61865234375, -0.7998046875, 0.06280517578125, 0.37158203125,
      -0.197509765625, -0.03271484375, -0.99462890625, 0.489990234375, -0.424560546875,
      -0.99365234375, 0.755859375, 0.2205810546875, -0.94873046875, -0.44384765625,
      -0.1707763671875, 0.67431640625, -0.38232421875, 0.26513671875, 0.76220703125,
      -0.07220458984375, 0.2196044921875, 0.10888671875, -0.7412109375, 0.0012350082397460938,
      -0.97705078125, 0.7490234375, 0.383544921875, 0.0706787109375, 0.029754638671875,
      0.54638671875, 0.43994140625, -0.5380859375, -0.84521484375, 0.390869140625, -0.75048828125,
      -0.6982421875, -0.61962890625, 0.3935546875, 0.466552734375, 0.38330078125, -0.50390625,
      -0.62841796875, -0.1336669921875, -0.650390625, -0.207275390625, -0.5244140625,
      -0.939453125, 0.45751953125, 0.1407470703125, 0.0185699462890625, -0.32763671875, 0.859375,
      -0.7265625, 0.7841796875, 0.370361328125, 0.03759765625, 0.7431640625, -0.103271484375,
      -0.407470703125, -0.5283203125, -0.284423828125, 0.1341552734375, 0.65234375, 0.783203125,
      -0.87353515625, -0.91357421875, -0.2481689453125, 0.771484375, -0.9912109375, -0.380859375,
      -0.2371826171875, -0.75439453125, -0.265380859375, -0.2783203125, -0.6591796875,
      -0.52490234375, 0.79443359375, -0.373779296875, -0.94287109375, 0.06890869140625,
      0.8154296875, -0.294189453125, 0.94775390625, -0.68798828125, -0.6689453125, 0.845703125,
      -0.6884765625, -0.02618408203125, 0.7138671875, -0.5771484375, 0.62353515625,
      -0.58837890625, -0.251708984375, -0.284912109375, 0.79150390625, -0.40283203125,
      0.6103515625, -0.3837890625, -0.56591796875, 0.8115234375, -0.1048583984375, 0.65478515625,
      0.8193359375, -0.459716796875, 0.465087890625, -0.6318359375, 0.52685546875, -0.79541015625,
      -0.460205078125, -0.54345703125, -0.5322265625, -0.9453125, 0.94140625, -0.466552734375,
      -0.59033203125, 0.326416015625, 0.779296875, 0.97607421875, -0.673828125, -0.07330322265625,
      -0.828125, 0.1158447265625, 0.46337890625, -0.74072265625, -0.0222015380859375,
      0.427978515625, 0.40625,
  });
  Buffer<Half> B("B", {.rows = 1, .cols = 128, .ld = 1, .reads = all}, {
      -0.7177734375, -0.21044921875, 0.85009765625, 0.1177978515625, 0.228271484375, 0.8720703125,
      -0.049560546875, 0.92822265625, 0.54052734375, 0.1357421875, 0.669921875, 0.95068359375,
      -0.309326171875, -0.498046875, 0.496826171875, -0.67041015625, -0.283447265625,
      0.77001953125, -0.472900390625, 0.030731201171875, 0.44189453125, -0.109619140625,
      -0.2232666015625, -0.7919921875, -0.8984375, 0.08917236328125, 0.65966796875, 0.59912109375,
      0.65771484375, -0.82763671875, -0.9697265625, 0.46826171875, 0.95947265625, -0.36376953125,
      0.76513671875, -0.207275390625, -0.5888671875, -0.93505859375, 0.0176849365234375,
      -0.341064453125, 0.3232421875, -0.491943359375, 0.0406494140625, 0.0791015625, -0.548828125,
      0.024444580078125, -0.66357421875, 0.513671875, -0.98486328125, 0.1781005859375,
      -0.51513671875, 0.1837158203125, 0.53369140625, 0.047637939453125, -0.343994140625,
      0.337646484375, -0.89501953125, -0.8681640625, 0.257568359375, 0.60546875, -0.1942138671875,
      -0.054290771484375, -0.437255859375, 0.1885986328125, -0.62548828125, -0.9443359375,
      0.9755859375, 0.5927734375, 0.740234375, -0.01433563232421875, -0.7587890625, -0.5576171875,
      0.2037353515625, -0.3486328125, -0.8369140625, 0.080322265625, 0.515625, 0.260498046875,
      -0.8583984375, -0.1788330078125, -0.98974609375, 0.75732421875, -0.1407470703125,
      -0.217041015625, 0.400390625, -0.00543212890625, -0.1785888671875, -0.00856781005859375,
      0.348388671875, -0.80224609375, -0.2303466796875, 0.43701171875, -0.37109375, -0.8681640625,
      -0.943359375, 0.77001953125, 0.9091796875, 0.66357421875, 0.45947265625, -0.497802734375,
      -0.7021484375, -0.794921875, -0.67236328125, -0.890625, -0.64306640625, -0.26708984375,
      -0.72021484375, 0.35302734375, -0.468017578125, 0.89306640625, -0.5419921875, 0.91064453125,
      -0.427001953125, 0.06353759765625, 0.1796875, -0.32568359375, -0.1861572265625,
      0.7392578125, -0.32666015625, 0.87841796875, 0.794921875, -0.302978515625, 0.2998046875,
      0.2305908203125, -0.59326171875, -0.58935546875, -0.74853515625, -0.56103515625,
  });
  Buffer<Half> C("C", {.rows = 128, .cols = 128, .ld = 128, .writes = all});
  Buffer<unsigned char> aux("aux", {.rows = 16, .cols = 128, .reads = all},
      npy<float>("aux.npy"));

  cublasLtMatmulDescOpaque_t* computeDesc = nullptr;
  CALL(cublasLtMatmulDescCreate(&computeDesc, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSA,
      address_of(CUBLAS_OP_N), /*sizeInBytes=*/4));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_TRANSB,
      address_of(CUBLAS_OP_N), /*sizeInBytes=*/4));
  cublasLtMatrixLayoutOpaque_t* Adesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Adesc, CUDA_R_16F, /*rows=*/128, /*cols=*/1, /*ld=*/128));
  cublasLtMatrixLayoutOpaque_t* Bdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Bdesc, CUDA_R_16F, /*rows=*/1, /*cols=*/128, /*ld=*/1));
  cublasLtMatrixLayoutOpaque_t* Cdesc = nullptr;
  CALL(cublasLtMatrixLayoutCreate(&Cdesc, CUDA_R_16F, /*rows=*/128, /*cols=*/128, /*ld=*/128));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_EPILOGUE,
      address_of(CUBLASLT_EPILOGUE_DRELU), /*sizeInBytes=*/4));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER,
      address_of_pointer(aux), /*sizeInBytes=*/8));
  CALL(cublasLtMatmulDescSetAttribute(computeDesc, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD,
      address_of(128), /*sizeInBytes=*/8));
  auto work = workspace<char>("work", /*size=*/0);
  allow_unsupported(cublasLtMatmul(handle, computeDesc, alpha, A, Adesc, B, Bdesc, beta, C, Cdesc,
      C, Cdesc, /*algo=*/nullptr, work, /*workspaceSizeInBytes=*/0, stream));
  fetch(alpha, beta, A, B, C, aux, work);
  CALL(cublasLtMatrixLayoutDestroy(Cdesc));
  CALL(cublasLtMatrixLayoutDestroy(Bdesc));
  CALL(cublasLtMatrixLayoutDestroy(Adesc));
  CALL(cublasLtMatmulDescDestroy(computeDesc));

  const auto sum = [&](auto of) {
    return each_times(times(of(alpha.before()), of(A.before()) * of(B.before())) +
           times(of(beta.before()), of(C.before())), from_bits(of(aux.before()), 128));
  };
  expect("product", near_each(C.after(), sum,
      {.threshold = 16, .unit = 577 * 0x1p-23, .least_norm = 6.103515625e-05},
      /*smallest=*/0x1p-14, /*exact_up_to=*/0x1p11, /*rounding=*/0x1p-10));
}

int main() { run(test); }
