/* What the tests must allow for in this build. */
#ifndef RILL_TESTS_HOSTS_BUILD_H
#define RILL_TESTS_HOSTS_BUILD_H

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

/* Stacks in KiB, for usual pipelines and for those nested to the limit. */
#if defined(SANITIZED) || !defined(__OPTIMIZE__)
enum { USUAL = 2048, DEEPEST = 8192 };
#else
enum { USUAL = 128, DEEPEST = 1024 };
#endif

#endif
