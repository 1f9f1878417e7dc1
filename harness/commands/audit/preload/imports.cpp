#include "harness/commands/audit/preload/imports.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <bit>
#include <span>

#include "harness/commands/audit/preload/shared_state.hpp"

namespace cuconform::preload {
namespace {

Elf64_Addr dynamic_entry(const link_map& object, Elf64_Sxword tag) {
  for (const Elf64_Dyn* entry = object.l_ld; entry->d_tag != DT_NULL; ++entry)
    if (entry->d_tag == tag) return entry->d_un.d_ptr;
  return 0;
}

// The loader makes the whole pages of PT_GNU_RELRO read-only.
bool is_protected(Elf64_Addr page) {
  return dl_iterate_phdr(
             [](dl_phdr_info* object, std::size_t /*size*/, void* address) {
               const auto at = std::bit_cast<Elf64_Addr>(address);
               for (const Elf64_Phdr& part : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
                 const Elf64_Addr first = object->dlpi_addr + part.p_vaddr;
                 const Elf64_Addr end = at + getpagesize();
                 if (part.p_type == PT_GNU_RELRO && first < end && end <= first + part.p_memsz)
                   return 1;
               }
               return 0;
             },
             std::bit_cast<void*>(page)) != 0;
}

void store_in(Elf64_Addr slot, void* function) {
  const Elf64_Addr page = slot - slot % getpagesize();
  const bool was_protected = is_protected(page);
  const std::scoped_lock lock(state_lock());
  if (was_protected && mprotect(std::bit_cast<void*>(page), 1, PROT_READ | PROT_WRITE) != 0) return;
  std::atomic_ref(*std::bit_cast<void**>(slot)) = function;
  if (was_protected) mprotect(std::bit_cast<void*>(page), 1, PROT_READ);
}

}  // namespace

void redirect_imports(const link_map& object,
                      const std::function<void*(const char*)>& wrapper_for) {
  // The loader has made these addresses absolute, unless the dynamic section is read-only.
  const auto address_of = [&](Elf64_Sxword tag) {
    const Elf64_Addr address = dynamic_entry(object, tag);
    return address < object.l_addr ? object.l_addr + address : address;
  };
  const auto* symbols = std::bit_cast<const Elf64_Sym*>(address_of(DT_SYMTAB));
  const auto* names = std::bit_cast<const char*>(address_of(DT_STRTAB));
  for (const auto& [table, size] : {std::pair(DT_JMPREL, DT_PLTRELSZ), {DT_RELA, DT_RELASZ}})
    for (const Elf64_Rela& import : std::span(std::bit_cast<const Elf64_Rela*>(address_of(table)),
                                              dynamic_entry(object, size) / sizeof(Elf64_Rela))) {
      const auto type = ELF64_R_TYPE(import.r_info);
      const Elf64_Sym& symbol = symbols[ELF64_R_SYM(import.r_info)];
      if ((type != R_X86_64_JUMP_SLOT && type != R_X86_64_GLOB_DAT) ||
          symbol.st_shndx != SHN_UNDEF || ELF64_ST_TYPE(symbol.st_info) != STT_FUNC)
        continue;
      if (void* const wrapper = wrapper_for(names + symbol.st_name))
        store_in(object.l_addr + import.r_offset, wrapper);
    }
}

}  // namespace cuconform::preload
