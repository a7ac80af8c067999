/* Which models keep their weights in a file. */
#include "export/claims.h"

#include "model/external.h"
#include "model/weights.h"

/* Paths with their links followed, so that a file has one name even if it is absent. */
static GHashTable *
list_data_files (const DsModel *model)
{
  GHashTable *files = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  const char *model_path = model != NULL ? ds_source_get_path (model->source) : NULL;

  if (model_path == NULL)
    return files;

  g_autoptr (GHashTable) needs =
      ds_model_list_data_needs (ds_model_get_root (model), ds_model_get_root (model)->proto);
  g_autoptr (GList) locations = g_hash_table_get_keys (needs);
  for (const GList *item = locations; item != NULL; item = item->next)
    {
      g_autofree char *path = ds_external_path (model_path, item->data);

      g_hash_table_add (files, ds_path_follow (path));
    }
  return files;
}

gboolean
ds_model_keeps_data_at (const DsModel *model, const char *path)
{
  g_autoptr (GHashTable) files = list_data_files (model);
  g_autofree char *followed = ds_path_follow (path);

  return g_hash_table_contains (files, followed);
}

/* NULL if it cannot be read. Opening a pipe would wait for its writer. */
static DsModel *
try_to_open (const char *path)
{
  return g_file_test (path, G_FILE_TEST_IS_REGULAR) ? ds_model_open (path, NULL, NULL) : NULL;
}

static gboolean
is_in (gpointer path, gpointer value, gpointer files)
{
  return g_hash_table_contains (files, path);
}

static void
strike_out (GHashTable *files, const DsModel *user)
{
  g_autoptr (GHashTable) used = list_data_files (user);

  g_hash_table_foreach_remove (files, is_in, used);
}

GHashTable *
ds_list_sole_data_files (const char *path, const DsModel *other)
{
  g_autoptr (DsModel) model = try_to_open (path);
  g_autofree char *folder = g_path_get_dirname (path);
  g_auto (GStrv) paths = ds_folder_list_models (folder);
  GHashTable *files = list_data_files (model);

  strike_out (files, other);
  for (guint i = 0; paths[i] != NULL && g_hash_table_size (files) > 0; i++)
    if (!ds_paths_are_same (paths[i], path))
      {
        g_autoptr (DsModel) neighbour = try_to_open (paths[i]);

        strike_out (files, neighbour);
      }
  return files;
}
