/* Blocks share mappings and mappings are reused, so AddressSanitizer is told what is in use. */
#ifndef RILL_BASE_POISON_H
#define RILL_BASE_POISON_H

#if defined(__SANITIZE_ADDRESS__)
#define RILL_ASAN
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define RILL_ASAN
#endif
#endif

#ifdef RILL_ASAN
#include <sanitizer/asan_interface.h>
#define RILL_RED_ZONE 64
#define RILL_POISON(address, size) __asan_poison_memory_region(address, size)
#define RILL_UNPOISON(address, size) __asan_unpoison_memory_region(address, size)
#else
#define RILL_RED_ZONE 0
#define RILL_POISON(address, size) ((void)(address), (void)(size))
#define RILL_UNPOISON(address, size) ((void)(address), (void)(size))
#endif

#endif
