// For an empty matrix these return success, and so info must be 0, as LAPACK's is.
#include "standalone.hpp"

namespace {

// `call(any device memory, info)` for a batch of two.
template <class T, class Call>
int info_is_wrong(const char* routine, int members, Call call) {
  const Device<T> memory(4096);
  const Device<int> info(std::vector<int>(members, -77));
  require(call(memory, info));
  const auto got = info.get();
  std::printf("%c %s: info was -77 and is %d ... %d\n", letter<T>, routine, got.front(),
              got.back());
  return got.front() != 0 || got.back() != 0 ? 1 : 0;
}

}  // namespace

int main() {
  syevjInfo_t eigen = nullptr;
  gesvdjInfo_t svd = nullptr;
  require(cusolverDnCreateSyevjInfo(&eigen));
  require(cusolverDnCreateGesvdjInfo(&svd));
  constexpr auto vectors = CUSOLVER_EIG_MODE_VECTOR;
  constexpr auto lower = CUBLAS_FILL_MODE_LOWER;
  return in_all_types([&]<class T>(T) {
    int faults = info_is_wrong<T>("getrfBatched", 2, [&](auto& x, auto& info) {
      return BLAS(T, getrfBatched)(blas(), 0, x, 1, x, info, 2);
    });
    faults += info_is_wrong<T>("potrfBatched", 2, [&](auto& x, auto& info) {
      return SOLVER(T, potrfBatched)(solver(), lower, 0, x, 1, info, 2);
    });
    faults += info_is_wrong<T>("syevjBatched", 2, [&](auto& x, auto& info) {
      return HERMITIAN(T, evjBatched)(solver(), vectors, lower, 0, x, 1, x, x, 4096, info, eigen,
                                      2);
    });
    faults += info_is_wrong<T>("gesvdj", 1, [&](auto& x, auto& info) {
      return SOLVER(T, gesvdj)(solver(), vectors, 0, 0, 0, x, 1, x, x, 1, x, 1, x, 4096, info, svd);
    });
    faults += info_is_wrong<T>("gesvdjBatched", 2, [&](auto& x, auto& info) {
      return SOLVER(T, gesvdjBatched)(solver(), vectors, 0, 0, x, 1, x, x, 1, x, 1, x, 4096, info,
                                      svd, 2);
    });
    return faults;
  });
}
