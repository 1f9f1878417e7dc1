// What libcuconform-audit.so exports: a wrapper for each function, and dlsym.
#include <dlfcn.h>

#include "harness/commands/audit/preload/bindings.hpp"
#include "harness/commands/audit/preload/frame.hpp"

static_assert(offsetof(cuconform::preload::Frame, stack) == 112 &&
              sizeof(cuconform::preload::Frame) == 136);

#define TEXT_OF(number) #number
#define TEXT(number) TEXT_OF(number)

// A wrapper puts its number into r11. The common part saves the arguments as a Frame, and then
// either returns the frame's status or jumps to the function that cuconform_intercept gives.
// clang-format off
#define WRAPPED(name, role, letters) \
  ".globl " #name "\n .type " #name ", @function\n" #name ":\n wrapper\n .size " #name ", . - " #name "\n"
// NOLINTNEXTLINE(clang-diagnostic-overlength-strings): GCC and Clang have no such limit
asm(R"(
  .pushsection .text
  .set .Lnumber, 0
  .macro wrapper
    endbr64
    movl $.Lnumber, %r11d
    jmp cuconform_enter
    .balign 16
    .set .Lnumber, .Lnumber + 1
  .endm
  .balign 16
)"
#include "wrapped_functions.inc"
R"(
  .globl cuconform_spare_wrappers
  .hidden cuconform_spare_wrappers
cuconform_spare_wrappers:
  .rept )" TEXT(CUCONFORM_SPARE_WRAPPERS) R"(
    wrapper
  .endr

cuconform_enter:
  .cfi_startproc
  subq $136, %rsp
  .cfi_def_cfa_offset 144
  .set .Lat, 0
  .irp register, rdi, rsi, rdx, rcx, r8, r9, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
    movq %\register, .Lat(%rsp)
    .set .Lat, .Lat + 8
  .endr
  leaq 144(%rsp), %rdi
  movq %rdi, 112(%rsp)
  movq 136(%rsp), %rdi
  movq %rdi, 120(%rsp)
  movq %rsp, %rdi
  movl %r11d, %esi
  call cuconform_intercept
  movq %rax, %r11
  .set .Lat, 0
  .irp register, rdi, rsi, rdx, rcx, r8, r9, xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7
    movq .Lat(%rsp), %\register
    .set .Lat, .Lat + 8
  .endr
  movq 128(%rsp), %rax
  addq $136, %rsp
  .cfi_def_cfa_offset 8
  testq %r11, %r11
  jz 1f
  jmp *%r11
1:
  ret
  .cfi_endproc
  .popsection
)");
// clang-format on

// The C library goes by the return address, so every other name gets there by a tail call.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
extern "C" [[gnu::visibility("default")]] void* dlsym(void* handle, const char* name) noexcept {
  using namespace cuconform::preload;
  if (handle != RTLD_NEXT && has_a_librarys_prefix(name))
    return wrapped_dlsym(handle, name, __builtin_return_address(0));
  return next_dlsym()(handle, name);
}
