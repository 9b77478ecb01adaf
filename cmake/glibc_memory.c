// Zig's compiler runtime has a memcpy and the like of its own, which the linker prefers to a shared library's. These
// come first, and lead to glibc's. A version in the name keeps each from calling itself.
#include <stddef.h>

#ifdef __x86_64__
#define IN_GLIBC(name) __asm__(".symver glibc_" #name ", " #name "@GLIBC_2.2.5")
#else
#define IN_GLIBC(name) __asm__(".symver glibc_" #name ", " #name "@GLIBC_2.17")
#endif

void* glibc_memmove(void* to, const void* from, size_t bytes);
void* glibc_memset(void* to, int value, size_t bytes);
int glibc_memcmp(const void* left, const void* right, size_t bytes);
IN_GLIBC(memmove);
IN_GLIBC(memset);
IN_GLIBC(memcmp);

#pragma GCC visibility push(hidden)

void* memcpy(void* to, const void* from, size_t bytes) {
    return glibc_memmove(to, from, bytes);
}

void* memmove(void* to, const void* from, size_t bytes) {
    return glibc_memmove(to, from, bytes);
}

void* memset(void* to, int value, size_t bytes) {
    return glibc_memset(to, value, bytes);
}

int memcmp(const void* left, const void* right, size_t bytes) {
    return glibc_memcmp(left, right, bytes);
}

int bcmp(const void* left, const void* right, size_t bytes) {
    return glibc_memcmp(left, right, bytes);
}
