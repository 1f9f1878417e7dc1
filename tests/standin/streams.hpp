// The stand-in driver's streams. An idle one does its work at once, in the caller's thread. Behind
// a host function, work waits in order while the caller goes on.
#pragma once

#include <functional>

struct CUstream_st;

namespace standin {

void enqueue(CUstream_st* stream, const std::function<void()>& work);
// It never runs in the caller's thread.
void enqueue_slow(CUstream_st* stream, std::function<void()> work);
bool is_busy(CUstream_st* stream);
void wait_for(CUstream_st* stream);

}  // namespace standin
