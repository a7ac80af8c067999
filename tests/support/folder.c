/* Scratch folders and the files in them. */
#include "folder.h"

#include "sketch.h"

#include <ftw.h>
#include <glib/gstdio.h>

struct Folder
{
  char *path;
  char *previous;
};

Folder *
folder_enter (void)
{
  Folder *folder = g_new (Folder, 1);

  *folder = (Folder){ g_dir_make_tmp ("dimscope-test-XXXXXX", NULL), g_get_current_dir () };
  g_assert_no_errno (g_chdir (folder->path));
  return folder;
}

static int
remove_entry (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  return g_remove (path);
}

void
folder_leave (Folder *folder)
{
  g_assert_no_errno (g_chdir (folder->previous));
  g_assert_no_errno (nftw (folder->path, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
  g_free (folder->path);
  g_free (folder->previous);
  g_free (folder);
}

void
write_bytes (const char *path, GBytes *bytes)
{
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_set_contents_full (path, g_bytes_get_data (bytes, NULL),
                                           (gssize) g_bytes_get_size (bytes), G_FILE_SET_CONTENTS_CONSISTENT,
                                           0600, NULL));
  g_bytes_unref (bytes);
}

void
write_text (const char *path, const char *text)
{
  write_bytes (path, g_bytes_new_static (text, strlen (text)));
}

void
write_sketch (const char *path, const char *sketch)
{
  write_bytes (path, sketch_bytes (sketch));
}

GBytes *
read_bytes (const char *path)
{
  g_autoptr (GError) error = NULL;
  char *contents = NULL;
  gsize size = 0;

  g_file_get_contents (path, &contents, &size, &error);
  g_assert_no_error (error);
  return g_bytes_new_take (contents, size);
}

DsModel *
open_model (const char *path)
{
  g_autoptr (GError) error = NULL;
  DsModel *model = ds_model_open (path, NULL, &error);

  g_assert_no_error (error);
  return model;
}

gboolean
files_are_equal (const char *first, const char *second)
{
  g_autoptr (GBytes) a = read_bytes (first);
  g_autoptr (GBytes) b = read_bytes (second);

  return g_bytes_equal (a, b);
}

void
expect_entries (const char *path, const char *expected)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GSList) names = NULL;

  for (const char *name; (name = g_dir_read_name (folder)) != NULL;)
    names = g_slist_insert_sorted (names, (gpointer) g_intern_string (name), (GCompareFunc) strcmp);
  for (const GSList *item = names; item != NULL; item = item->next)
    g_string_append_printf (text, "%s%s", item != names ? " " : "", (const char *) item->data);
  g_assert_cmpstr (text->str, ==, expected);
}

GBytes *
join_bytes (GBytes *first, GBytes *second)
{
  GByteArray *joined = g_bytes_unref_to_array (first);

  g_byte_array_append (joined, g_bytes_get_data (second, NULL), g_bytes_get_size (second));
  g_bytes_unref (second);
  return g_byte_array_free_to_bytes (joined);
}
