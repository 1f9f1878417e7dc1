// cublasDgemm_v2/m=8,n=8,k=8,math=emulated,sm_count=1
//
//   g++ -std=c++17 -O2 -pthread repro.cpp -o repro -ldl -Wl,--disable-new-dtags,--no-as-needed
//   -L/usr/local/cuda-13.0/targets/x86_64-linux/lib
//   -Wl,-rpath,/usr/local/cuda-13.0/targets/x86_64-linux/lib -l:libcublas.so.13
//   -l:libcublasLt.so.13
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

#ifdef WITH_CUDA_HEADERS
#include <cublas_v2.h>
#else  // wheels and conda packages may lack them
struct CUstream_st;
struct cublasContext;
enum cublasEmulationStrategy_t {
  CUBLAS_EMULATION_STRATEGY_DEFAULT = 0,
  CUBLAS_EMULATION_STRATEGY_EAGER = 2
};
enum cublasMath_t { CUBLAS_DEFAULT_MATH = 0, CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH = 8 };
enum cublasOperation_t { CUBLAS_OP_N = 0 };
extern "C" {
int cublasCreate_v2(cublasContext** handle);
int cublasSetStream_v2(cublasContext* handle, CUstream_st* streamId);
int cublasSetSmCountTarget(cublasContext* handle, int smCountTarget);
int cublasSetMathMode(cublasContext* handle, cublasMath_t mode);
int cublasSetEmulationStrategy(cublasContext* handle, cublasEmulationStrategy_t emulationStrategy);
int cublasDgemm_v2(cublasContext* handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                   int n, int k, const double* alpha, const double* A, int lda, const double* B,
                   int ldb, const double* beta, double* C, int ldc);
}
#endif

using namespace check;

void test() {
  cublasContext* handle = nullptr;
  SET_UP(cublasCreate_v2(&handle));
  SET_UP(cublasSetStream_v2(handle, stream));

  // Values are listed row by row, and stored column by column. All other memory starts as NaN.
  Buffer<double> alpha("alpha", {.reads = all, .on_host = true}, every_entry(1));
  Buffer<double> beta("beta", {.reads = all, .on_host = true}, every_entry(0));
  Buffer<double> A(
      "A", {.rows = 8, .cols = 8, .ld = 8, .reads = all},
      {
          -0.826539921331032,   0.4900843320899402,   0.6744608418318951,   0.001235212264092178,
          -0.5381408924097226,  0.38339453971108095,  0.457613243983537,    0.03759976394824571,
          0.6185124034395588,   -0.42456393934507464, -0.3823283671934623,  -0.9769333064825849,
          -0.8449901683610888,  -0.5038580095101699,  0.14079895853943802,  0.7433654849308367,
          -0.7997912730426375,  -0.9937979712969389,  0.2651757479252237,   0.7491159361871529,
          0.3907937010752056,   -0.6282840475413589,  0.018577510778061468, -0.10327834301997085,
          0.06280846162700038,  0.7557895032203332,   0.7621579258519322,   0.38350970293145314,
          -0.7504908418620009,  -0.13370304130342814, -0.32753272843456327, -0.40735581150270517,
          0.3715780341125048,   0.22063609109212634,  -0.0721890855265439,  0.07066617121206709,
          -0.6981611574763433,  -0.6504603676440659,  0.8591505153862045,   -0.5285041116194162,
          -0.1974791266881053,  -0.9488810733777693,  0.2195479870348367,   0.02975357623882746,
          -0.6196633924884238,  -0.20729584115500832, -0.7264976294825998,  -0.284344622369856,
          -0.03271866035837867, -0.44395702237635803, 0.10887890144970269,  0.5463641969291011,
          0.39348225779361967,  -0.5245249439352524,  0.7841316026522505,   0.1341513117624975,
          -0.9945753171253109,  -0.17081931155688368, -0.7410236258764875,  0.4398478170248683,
          0.4665407063901468,   -0.9392998114157067,  0.37042724047611175,  0.6522360419610149,
      });
  Buffer<double> B(
      "B", {.rows = 8, .cols = 8, .ld = 8, .reads = all},
      {
          -0.7178415695410854,   0.5404607096806306,   -0.28348356258875484, -0.898444252016013,
          0.9593344554078631,    0.3231437688494849,   -0.9846739494315975,  -0.8948245223661502,
          -0.21048703230228982,  0.1357606333983199,   0.7699641280725733,   0.08917098494384756,
          -0.3638851002915482,   -0.49206454508754827, 0.17807345835253385,  -0.8681533589236503,
          0.8500216583026023,    0.6700265926173867,   -0.47278739520611635, 0.6596767554581782,
          0.7652709605307111,    0.0406643164004572,   -0.5152568453155295,  0.2575687108600422,
          0.11782704447190406,   0.9506779556231073,   0.03073691859827088,  0.5991422165719931,
          -0.20727457634367297,  0.07912845212022868,  0.1836840544736511,   0.605226993590136,
          0.22825443289387182,   -0.30926892001832007, 0.4419313186309519,   0.6576963561868874,
          -0.5888043986031957,   -0.548941901515063,   0.5337158570522211,   -0.19418554493400286,
          0.8722714914857954,    -0.4979768481152669,  -0.10961117383650842, -0.8275230344293998,
          -0.9351649213893143,   0.024442451185117342, 0.047623114961677704, -0.054298748245732,
          -0.049572710897161976, 0.4968195856287987,   -0.22331371599405236, -0.9695296451927096,
          0.017681249329096538,  -0.6634521823371105,  -0.34409514762559623, -0.43735825005340145,
          0.9284373540788082,    -0.6706095590541101,  -0.7921578416589423,  0.46833787777588287,
          -0.3411845164988254,   0.5137183314687797,   0.3376136886274421,   0.18860399644242332,
      });
  Buffer<double> C("C", {.rows = 8, .cols = 8, .ld = 8, .writes = all});

  CALL(cublasSetSmCountTarget(handle, /*smCountTarget=*/1));
  CALL(cublasSetMathMode(handle, CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH));
  CALL(cublasSetEmulationStrategy(handle, CUBLAS_EMULATION_STRATEGY_EAGER));
  CALL(cublasDgemm_v2(handle, CUBLAS_OP_N, CUBLAS_OP_N, /*m=*/8, /*n=*/8, /*k=*/8, alpha, A,
                      /*lda=*/8, B, /*ldb=*/8, beta, C, /*ldc=*/8));
  fetch(alpha, beta, A, B, C);
  CALL(cublasSetEmulationStrategy(handle, CUBLAS_EMULATION_STRATEGY_DEFAULT));
  CALL(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
  CALL(cublasSetSmCountTarget(handle, /*smCountTarget=*/0));

  const auto sum = [&](auto of) { return of(A.before()) * of(B.before()); };
  expect("product", near_each(C.after(), sum, {.threshold = 16, .unit = 0x1p-52},
                              /*smallest=*/0x1p-1022, /*exact_up_to=*/0x1p53));
}

int main() { run(test); }
