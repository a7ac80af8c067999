/* Scratch files, awkward numbers, and the checks that all fuzzers share. */
#include "fuzz.h"

#include <glib/gstdio.h>
#include <stdlib.h>

static char *scratch_folder;

static void
remove_scratch (void)
{
  g_autoptr (GDir) folder = g_dir_open (scratch_folder, 0, NULL);

  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    scratch_path (name);
  g_rmdir (scratch_folder);
}

const char *
scratch_path (const char *name)
{
  if (scratch_folder == NULL)
    {
      scratch_folder = g_dir_make_tmp ("dimscope-fuzz-XXXXXX", NULL);
      g_assert_nonnull (scratch_folder);
      atexit (remove_scratch);
    }

  g_autofree char *path = g_build_filename (scratch_folder, name, NULL);
  g_unlink (path);
  return g_intern_string (path);
}

gint64
pick_number (GRand *random)
{
  static const gint64 large[] = {
    64,         65,           512,         513,           65536,     G_MAXINT32,     1LL << 31,
    1LL << 32,  G_MININT32,   1000000000,  1000000000000, 1LL << 62, G_MAXINT64 - 1, G_MAXINT64,
    G_MININT64, -(1LL << 62), -G_MAXINT64,
  };

  return pick (random, 4) == 0 ? PICK (random, large) : g_rand_int_range (random, -3, 9);
}

void
assert_text (const char *text)
{
  g_assert_true (text == NULL || g_utf8_validate (text, -1, NULL));
}

void
assert_texts (GStrv texts)
{
  for (guint i = 0; texts != NULL && texts[i] != NULL; i++)
    assert_text (texts[i]);
  g_strfreev (texts);
}

void
assert_error (GError **error)
{
  g_assert_nonnull (*error);
  g_assert_cmpstr ((*error)->message, !=, "");
  assert_text ((*error)->message);
  g_clear_error (error);
}

void
assert_taken_text (char *text)
{
  assert_text (text);
  g_free (text);
}
