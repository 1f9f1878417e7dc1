#pragma once

#include "suites/descriptions.hpp"

struct cublasContext;
struct cublasLtContext;
struct cublasXtContext;

namespace cuconform {

HANDLE(cublasContext*, blas_handle);
HANDLE(cublasLtContext*, lt_handle);
HANDLE(cublasXtContext*, xt_handle);

// Of the API without handles.
bool is_legacy(const Function& function);
// For Conventions::excess_error.
double excess_error_of_blas(const CaseId& id);
// Which version each CUDA release has.
std::vector<Shipment> cublas_shipments();

}  // namespace cuconform
