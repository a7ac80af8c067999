/* Writes a model's messages to a file, and its external data beside it. */
#include "export/save.h"

#include "export/encode.h"
#include "export/sentences.h"
#include "model/external.h"

#include <glib/gstdio.h>

enum
{
  /* As onnx.save_model() has it. Smaller constants may steer shapes, and runtimes want those inline. */
  DEFAULT_THRESHOLD = 1024,
};

typedef struct
{
  const DsModel *model;
  const char *path;
  GCancellable *cancellable;
  DsArena *arena;
  GHashTable *planned;   /* location -> DsContent, for new data files */
  GHashTable *locations; /* all that the written model refers to */
  GPtrArray *created;    /* files and folders, to remove on failure */
  GPtrArray *absent;     /* locations */
  GStrvBuilder *warnings;
} Job;

static char *
path_beside (const char *path, const char *location)
{
  g_autofree char *folder = g_path_get_dirname (path);

  return g_build_filename (folder, location, NULL);
}

static gboolean
make_folders (Job *job, const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *home = g_path_get_dirname (job->path);

  if (g_file_test (folder, G_FILE_TEST_EXISTS))
    return TRUE;
  if (!g_file_test (home, G_FILE_TEST_IS_DIR))
    return ds_fail_to_write (job->path, error);
  if (!make_folders (job, folder, error))
    return FALSE;
  if (g_mkdir (folder, 0777) != 0)
    return ds_fail_to_write (folder, error);
  g_ptr_array_add (job->created, g_steal_pointer (&folder));
  return TRUE;
}

static gboolean
fail_in_the_way (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (
      error, DS_ERROR, DS_ERROR_EXPORT,
      _ ("The model's external data would replace %s, which is a different file. Move that away, or export to another folder."),
      name);
  return FALSE;
}

static gboolean
fail_over_data (const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name (path);

  g_set_error (error, DS_ERROR, DS_ERROR_EXPORT,
               _ ("%s is where the model's external data is. Choose another name."), name);
  return FALSE;
}

static gboolean
place_file (Job *job, const char *location, const DsContent *content, GError **error)
{
  g_autofree char *path = ds_external_resolve (job->path, location, error);
  g_autofree char *model_path = g_canonicalize_filename (job->path, NULL);
  gboolean is_equal;

  if (path == NULL)
    return FALSE;
  if (g_str_equal (path, model_path))
    return fail_over_data (job->path, error);
  if (g_file_test (path, G_FILE_TEST_EXISTS))
    {
      g_autoptr (DsSource) file = ds_source_open (path, NULL, NULL, error);

      return file != NULL && ds_content_compare (content, file, &is_equal, job->cancellable, error)
             && (is_equal || fail_in_the_way (path, error));
    }
  if (!make_folders (job, path, error) || !ds_content_write (content, path, job->cancellable, error))
    return FALSE;
  g_ptr_array_add (job->created, g_steal_pointer (&path));
  return TRUE;
}

/* Takes one of the model's own data files along. */
static gboolean
carry_file (Job *job, const char *location, GError **error)
{
  const char *model_path = ds_source_get_path (job->model->source);
  g_autofree char *from = model_path != NULL ? path_beside (model_path, location) : NULL;
  g_autofree char *to = path_beside (job->path, location);
  g_autoptr (GError) failure = NULL;

  if (!ds_external_check (location, error))
    return FALSE;
  if (ds_paths_are_same (from, to))
    return TRUE;

  g_autoptr (DsSource) file = ds_external_open (job->model, location, &failure);
  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    {
      g_ptr_array_add (job->absent, (gpointer) location);
      return TRUE;
    }
  if (file == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  g_autoptr (DsContent) content = ds_content_new (job->model);
  ds_content_append (content, (DsPiece){ .location = location, .size = ds_source_get_size (file) });
  return place_file (job, location, content, error) && ds_source_check (file, error);
}

static void
warn_of_absent (Job *job)
{
  guint n_others = job->absent->len - 1;

  if (job->absent->len == 1)
    ds_sentences_add (job->warnings,
                      _ ("The external data file %s is absent. Put it beside the exported model to run it."),
                      (char *) job->absent->pdata[0]);
  else if (job->absent->len > 1)
    ds_sentences_add (
        job->warnings,
        ds_ngettext (
            "The external data file %s and %u other are absent. Put them beside the exported model to run it.",
            "The external data file %s and %u others are absent. Put them beside the exported model to run it.",
            n_others),
        (char *) job->absent->pdata[0], n_others);
}

static gboolean
write_data (Job *job, GError **error)
{
  g_autoptr (GList) locations = g_list_sort (g_hash_table_get_keys (job->locations), (GCompareFunc) strcmp);

  if (locations != NULL && g_file_test (job->path, G_FILE_TEST_EXISTS)
      && !g_file_test (job->path, G_FILE_TEST_IS_REGULAR))
    {
      ds_sentences_add (job->warnings,
                        _ ("The output is not a file, so the model's external data does not go with it."));
      return g_hash_table_size (job->planned) == 0 || fail_in_the_way (job->path, error);
    }

  for (const GList *item = locations; item != NULL; item = item->next)
    {
      const DsContent *content = g_hash_table_lookup (job->planned, item->data);

      if (content != NULL ? !place_file (job, item->data, content, error)
                          : !carry_file (job, item->data, error))
        return FALSE;
    }
  warn_of_absent (job);
  return TRUE;
}

/* The weights would be lost if the output took the place of one of their files. */
static gboolean
check_target (const DsModel *model, const char *target, GError **error)
{
  const char *model_path = ds_source_get_path (model->source);
  const char *last = NULL;

  for (guint i = 0; model_path != NULL && i < model->n_tensors; i++)
    {
      const Onnx__TensorProto *initializer = model->tensors[i]->initializer;
      const char *location = initializer != NULL ? ds_tensor_proto_location (initializer) : NULL;

      if (location == NULL || g_strcmp0 (location, last) == 0)
        continue;
      last = location;

      g_autofree char *path = path_beside (model_path, location);
      if (ds_paths_are_same (path, target))
        return fail_over_data (target, error);
    }
  return TRUE;
}

/* Whether the weights are asked to go to the very file that holds them. */
static gboolean
is_in_place (const Job *job, const DsRelocation *relocation)
{
  g_autofree char *path = relocation->location != NULL ? path_beside (job->path, relocation->location) : NULL;

  return path != NULL && !check_target (job->model, path, NULL);
}

static DsContent *
encode (Job *job, const Onnx__ModelProto *proto, const DsRelocation *relocation)
{
  if (relocation != NULL)
    proto = ds_relocate (job->arena, job->model, proto, *relocation, job->planned);
  g_hash_table_remove_all (job->locations);
  return ds_encode_model (job->arena, job->model, proto, job->locations);
}

/* protobuf cannot read a message of 2 GiB, so the weights of one that large move out. */
static DsContent *
encode_readable (Job *job, const Onnx__ModelProto *proto, const DsRelocation *relocation, GError **error)
{
  g_autoptr (DsContent) content = encode (job, proto, relocation);

  if (content->size > G_MAXINT32 && relocation == NULL)
    {
      g_autofree char *name = g_filename_display_basename (job->path);
      const char *location = ds_arena_printf (job->arena, "%s.data", name);

      while (g_hash_table_contains (job->locations, location))
        location = ds_arena_printf (job->arena, "%s.more", location);
      ds_content_free (content);
      content = encode (job, proto, &(DsRelocation){ location, DEFAULT_THRESHOLD });
      ds_sentences_add (job->warnings, _ ("The model would pass 2 GiB, so its weights go to %s."), location);
    }
  if (content->size <= G_MAXINT32)
    return g_steal_pointer (&content);
  g_set_error (error, DS_ERROR, DS_ERROR_EXPORT,
               _ ("The model would pass 2 GiB even with external data, and no runtime could read it."));
  return NULL;
}

gboolean
ds_save (const DsModel *model, const Onnx__ModelProto *proto, const char *path,
         const DsRelocation *relocation, GStrvBuilder *warnings, GCancellable *cancellable, GError **error)
{
  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (GHashTable) planned =
      g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) ds_content_free);
  g_autoptr (GHashTable) locations = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) created = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) absent = g_ptr_array_new ();
  Job job = { model, path, cancellable, arena, planned, locations, created, absent, warnings };

  if (!ds_source_check (model->source, error) || !check_target (model, path, error))
    return FALSE;
  if (relocation != NULL && is_in_place (&job, relocation))
    relocation = NULL;

  g_autoptr (DsContent) content = encode_readable (&job, proto, relocation, error);
  if (content != NULL && write_data (&job, error) && ds_content_write (content, path, cancellable, error))
    return TRUE;
  for (guint i = created->len; i-- > 0;)
    g_remove (created->pdata[i]);
  return FALSE;
}

gboolean
ds_save_check_apart (const DsModel *model, const char *path, GError **error)
{
  if (!ds_paths_are_same (ds_source_get_path (model->source), path))
    return check_target (model, path, error);
  g_set_error (error, DS_ERROR, DS_ERROR_EXPORT,
               _ ("%s is the model itself, which would be lost. Choose another name."),
               ds_source_get_name (model->source));
  return FALSE;
}
