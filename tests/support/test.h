/* Tests that register themselves, so that one program holds a whole folder and needs no main():
 *
 *   TEST (flatten_keeps_symbols)
 *   {
 *     check ("Flatten<axis=2>(float[N,3,H,W])", "float[3*N, H*W]");
 *   }
 *
 * In test-reshape.c, this has the path /reshape/flatten-keeps-symbols. */
#pragma once

#include <glib.h>

void register_test (const char *file, const char *name, GTestFunc function);

/* For a program with a main() of its own, after g_test_init(). */
void add_registered_tests (void);

#define TEST(name)                                                                                           \
  static void test_##name (void);                                                                            \
  __attribute__ ((constructor)) static void register_##name (void)                                           \
  {                                                                                                          \
    register_test (__FILE__, #name, test_##name);                                                            \
  }                                                                                                          \
  static void test_##name (void)
