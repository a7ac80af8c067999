/* Collects the tests that TEST() declares. */
#include "test.h"

typedef struct
{
  char *path;
  GTestFunc function;
} Test;

static GQueue tests = G_QUEUE_INIT;

void
register_test (const char *file, const char *name, GTestFunc function)
{
  g_autofree char *base = g_path_get_basename (file);
  const char *stem = g_str_has_prefix (base, "test-") ? base + strlen ("test-") : base;
  Test *test = g_new (Test, 1);

  test->path = g_strdelimit (g_strdup_printf ("/%.*s/%s", (int) strcspn (stem, "."), stem, name), "_", '-');
  test->function = function;
  g_queue_push_tail (&tests, test);
}

void
add_registered_tests (void)
{
  for (const GList *link = tests.head; link != NULL; link = link->next)
    {
      const Test *test = link->data;

      g_test_add_func (test->path, test->function);
    }
}
