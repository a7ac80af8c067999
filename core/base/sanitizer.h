/* Whether this build runs under AddressSanitizer, which gcc and clang tell in different ways. */
#pragma once

#ifdef __SANITIZE_ADDRESS__
#define DS_IS_SANITIZED 1
#elif defined(__has_feature)
#define DS_IS_SANITIZED __has_feature (address_sanitizer)
#else
#define DS_IS_SANITIZED 0
#endif
