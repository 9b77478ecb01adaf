// Patches the import tables of loaded ELF libraries.
#include "platform/signals.hpp"

#if defined(__linux__) && defined(__LP64__)
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <span>

namespace bytelift::platform {
namespace {

using SigactionFunction = int (*)(int, const struct sigaction*, struct sigaction*);

int reportOnly(int signal, const struct sigaction* /*wanted*/, struct sigaction* old) {
    return sigaction(signal, nullptr, old);
}

template <typename T>
T* at(Elf64_Addr address) {
    return reinterpret_cast<T*>(address);  // NOLINT(performance-no-int-to-ptr): ELF tables hold addresses.
}

class LoadedLibrary {
public:
    explicit LoadedLibrary(const dl_phdr_info& info) : base_(info.dlpi_addr) {
        for (const Elf64_Phdr& segment : std::span(info.dlpi_phdr, info.dlpi_phnum)) {
            if (segment.p_type == PT_DYNAMIC) dynamic_ = at<const Elf64_Dyn>(base_ + segment.p_vaddr);
            if (segment.p_type == PT_GNU_RELRO) {
                readOnlyBegin_ = pageOf(base_ + segment.p_vaddr);
                readOnlyEnd_ = pageOf(base_ + segment.p_vaddr + segment.p_memsz);
            }
        }
    }

    void redirectSigaction() const {
        if (dynamic_ == nullptr) return;
        redirectIn(table<Elf64_Rela>(DT_JMPREL), entry(DT_PLTRELSZ));
        redirectIn(table<Elf64_Rela>(DT_RELA), entry(DT_RELASZ));
    }

private:
    static Elf64_Addr pageOf(Elf64_Addr address) { return address & -static_cast<Elf64_Addr>(getpagesize()); }

    [[nodiscard]] Elf64_Xword entry(Elf64_Sxword tag) const {
        for (const Elf64_Dyn* item = dynamic_; item->d_tag != DT_NULL; ++item) {
            if (item->d_tag == tag) return item->d_un.d_val;
        }
        return 0;
    }

    /// glibc relocates these entries in place; other loaders leave them relative.
    template <typename T>
    [[nodiscard]] const T* table(Elf64_Sxword tag) const {
        const Elf64_Addr address = entry(tag);
        return at<const T>(address < base_ ? base_ + address : address);
    }

    void redirectIn(const Elf64_Rela* relocations, std::size_t bytes) const {
        const auto* symbols = table<Elf64_Sym>(DT_SYMTAB);
        const auto* names = table<char>(DT_STRTAB);
        for (const Elf64_Rela& relocation : std::span(relocations, bytes / sizeof(Elf64_Rela))) {
            const auto symbol = ELF64_R_SYM(relocation.r_info);
            if (symbol != 0 && std::string_view(names + symbols[symbol].st_name) == "sigaction") {
                redirect(base_ + relocation.r_offset);
            }
        }
    }

    void redirect(Elf64_Addr slot) const {
        if (*at<SigactionFunction>(slot) == reportOnly) return;
        const bool readOnly = slot >= readOnlyBegin_ && slot < readOnlyEnd_;
        if (mprotect(at<void>(pageOf(slot)), getpagesize(), PROT_READ | PROT_WRITE) != 0) return;
        *at<SigactionFunction>(slot) = reportOnly;
        if (readOnly) mprotect(at<void>(pageOf(slot)), getpagesize(), PROT_READ);
    }

    Elf64_Addr base_;
    const Elf64_Dyn* dynamic_ = nullptr;
    Elf64_Addr readOnlyBegin_ = 0;
    Elf64_Addr readOnlyEnd_ = 0;
};

}  // namespace

void forbidSignalHandlers(bool (*isForbidden)(std::string_view path)) {
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t /*size*/, void* test) {
            if (info->dlpi_name != nullptr && (*static_cast<decltype(isForbidden)*>(test))(info->dlpi_name))
                LoadedLibrary(*info).redirectSigaction();
            return 0;
        },
        &isForbidden);
}

}  // namespace bytelift::platform
#else
void bytelift::platform::forbidSignalHandlers(bool (* /*isForbidden*/)(std::string_view path)) {}
#endif
