/* The main() of every test program that has none of its own. */
#include "test.h"

#include <locale.h>

int
main (int argc, char **argv)
{
  setlocale (LC_ALL, "");
  g_test_init (&argc, &argv, NULL);
  add_registered_tests ();
  return g_test_run ();
}
