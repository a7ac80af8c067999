/* Writes a model's messages to a file, and its external data beside it. */
#include "export/save.h"

#include "export/claims.h"
#include "export/encode.h"
#include "export/sentences.h"
#include "model/external.h"
#include "model/weights.h"

#include <sys/stat.h>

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
  DsStaging *staging;
  GHashTable *planned;     /* location -> DsContent, for new data files */
  GHashTable *replaceable; /* the data files of the model that is being replaced; made when first needed */
  GPtrArray *absent, *cut_short; /* locations */
  GStrvBuilder *warnings;
} Job;

static void
job_clear (Job *job)
{
  ds_staging_free (job->staging);
  g_hash_table_unref (job->planned);
  g_clear_pointer (&job->replaceable, g_hash_table_unref);
  g_ptr_array_unref (job->absent);
  g_ptr_array_unref (job->cut_short);
  ds_arena_free (job->arena);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Job, job_clear)

static gboolean
make_folders (Job *job, const char *path, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path);
  g_autofree char *home = g_path_get_dirname (job->path);

  if (g_file_test (folder, G_FILE_TEST_EXISTS))
    return TRUE;
  if (!g_file_test (home, G_FILE_TEST_IS_DIR))
    return ds_fail_to_write (job->path, error);
  return make_folders (job, folder, error)
         && (ds_staging_make_folder (job->staging, folder) || ds_fail_to_write (folder, error));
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

/* New weights take the place of the old output's, unless another model needs those. */
static gboolean
may_replace (Job *job, const char *location, const char *path)
{
  g_autofree char *followed = ds_path_follow (path);

  if (!g_hash_table_contains (job->planned, location))
    return FALSE;
  if (job->replaceable == NULL)
    job->replaceable = ds_list_sole_data_files (job->path, job->model);
  return g_hash_table_contains (job->replaceable, followed);
}

static gboolean
place_file (Job *job, const char *location, const DsContent *content, GError **error)
{
  g_autofree char *path = ds_external_resolve (job->path, location, error);

  if (path == NULL)
    return FALSE;
  if (g_file_test (path, G_FILE_TEST_EXISTS))
    {
      g_autoptr (DsSource) file = ds_source_open (path, NULL, NULL, error);
      gboolean is_equal;

      if (file == NULL || !ds_content_compare (content, file, &is_equal, job->cancellable, error))
        return FALSE;
      if (is_equal)
        return TRUE;
      if (!may_replace (job, location, path))
        return fail_in_the_way (path, error);
    }
  return make_folders (job, path, error)
         && ds_content_stage (content, job->staging, path, job->cancellable, error);
}

/* Takes one of the model's own data files along. */
static gboolean
carry_file (Job *job, const DsDataNeed *need, GError **error)
{
  const char *model_path = ds_source_get_path (job->model->source);
  g_autofree char *from = model_path != NULL ? ds_external_path (model_path, need->location) : NULL;
  g_autofree char *to = ds_external_path (job->path, need->location);
  g_autoptr (GError) failure = NULL;
  struct stat status;

  if (!ds_external_check (need->location, error))
    return FALSE;
  if (from != NULL && stat (from, &status) == 0 && status.st_size < need->size)
    g_ptr_array_add (job->cut_short, (gpointer) need->location);
  if (ds_paths_are_same (from, to))
    return TRUE;

  g_autoptr (DsSource) file = ds_external_open (job->model, need->location, &failure);
  if (g_error_matches (failure, G_IO_ERROR, G_IO_ERROR_NOT_FOUND))
    {
      /* A model from memory has no folder, so its data may well be in place. */
      if (from != NULL || stat (to, &status) != 0)
        g_ptr_array_add (job->absent, (gpointer) need->location);
      else if (status.st_size < need->size)
        g_ptr_array_add (job->cut_short, (gpointer) need->location);
      return TRUE;
    }
  if (file == NULL)
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  g_autoptr (DsContent) content = ds_content_new (job->model);
  ds_content_append (content, (DsPiece){ .location = need->location, .size = ds_source_get_size (file) });
  return place_file (job, need->location, content, error) && ds_source_check (file, error);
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

static void
warn_of_short (Job *job, GHashTable *needs)
{
  for (guint i = 0; i < job->cut_short->len; i++)
    {
      const DsDataNeed *need = g_hash_table_lookup (needs, job->cut_short->pdata[i]);
      g_autofree char *size = g_format_size_full (need->size, G_FORMAT_SIZE_LONG_FORMAT);

      ds_sentences_add (job->warnings,
                        _ ("The external data file %s is cut short: its tensors need %s. Put the whole file "
                           "beside the exported model to run it."),
                        need->location, size);
    }
}

static gboolean
is_output_path (const Job *job, const char *location)
{
  g_autofree char *path = ds_external_path (job->path, location);
  g_autofree char *data = ds_path_follow (path);
  g_autofree char *output = ds_path_follow (job->path);

  return g_str_equal (data, output);
}

static gboolean
write_data (Job *job, const Onnx__ModelProto *proto, GError **error)
{
  g_autoptr (GHashTable) needs = ds_model_list_data_needs (job->model, proto);
  g_autoptr (GList) locations = g_list_sort (g_hash_table_get_keys (needs), (GCompareFunc) strcmp);

  if (locations != NULL && ds_path_is_stream (job->path))
    {
      ds_sentences_add (job->warnings,
                        _ ("The output is not a file, so the model's external data does not go with it."));
      if (g_hash_table_size (job->planned) > 0)
        g_set_error (error, DS_ERROR, DS_ERROR_EXPORT,
                     _ ("The weights must go to external data, which needs the output to be a file."));
      return g_hash_table_size (job->planned) == 0;
    }

  for (const GList *item = locations; item != NULL; item = item->next)
    {
      const DsContent *content = g_hash_table_lookup (job->planned, item->data);

      if (is_output_path (job, item->data))
        return fail_over_data (job->path, error);
      if (content != NULL ? !place_file (job, item->data, content, error)
                          : !carry_file (job, g_hash_table_lookup (needs, item->data), error))
        return FALSE;
    }
  warn_of_absent (job);
  warn_of_short (job, needs);
  return TRUE;
}

static const char *
name_output (const char *path)
{
  return g_str_equal (path, "-") ? "/dev/stdout" : path;
}

/* The weights would be lost if the output took the place of one of their files. */
static gboolean
check_target (const DsModel *model, const char *path, GError **error)
{
  return !ds_model_keeps_data_at (model, name_output (path)) || fail_over_data (name_output (path), error);
}

/* Whether the weights are asked to go to the very file that holds them. */
static gboolean
is_in_place (const Job *job, const DsRelocation *relocation)
{
  g_autofree char *path =
      relocation->location != NULL ? ds_external_path (job->path, relocation->location) : NULL;

  return path != NULL && g_file_test (path, G_FILE_TEST_EXISTS) && ds_model_keeps_data_at (job->model, path);
}

/* Whether the file would be copied, although the model no longer uses all that its own file did. */
static gboolean
is_worth_trimming (const Job *job, const DsDataNeed *need, const DsDataNeed *old_need)
{
  const char *model_path = ds_source_get_path (job->model->source);

  if (model_path == NULL || old_need == NULL || need->n_tensors >= old_need->n_tensors || need->has_unsized)
    return FALSE;

  g_autofree char *from = ds_external_path (model_path, need->location);
  g_autofree char *to = ds_external_path (job->path, need->location);
  g_autoptr (DsSource) file = ds_external_open (job->model, need->location, NULL);

  return file != NULL && ds_source_get_size (file) >= need->size && !ds_paths_are_same (from, to);
}

/* OUT.data, unless the model keeps a file of that name. */
static const char *
name_data_file (Job *job, GHashTable *kept)
{
  g_autofree char *name = g_filename_display_basename (job->path);
  const char *location = ds_arena_printf (job->arena, "%s.data", name);

  while (g_hash_table_contains (kept, location))
    location = ds_arena_printf (job->arena, "%s.more", location);
  return location;
}

/* Moves what is still used of such files to one of the output's own, so that the rest is not copied. */
static const Onnx__ModelProto *
trim_data (Job *job, const Onnx__ModelProto *proto)
{
  const DsModel *root = ds_model_get_root (job->model);

  if (root == job->model || ds_path_is_stream (job->path))
    return proto;

  g_autoptr (GHashTable) old_needs = ds_model_list_data_needs (root, root->proto);
  g_autoptr (GHashTable) needs = ds_model_list_data_needs (job->model, proto);
  g_autoptr (GHashTable) emptied = g_hash_table_new (g_str_hash, g_str_equal);
  GHashTableIter iter;
  gpointer location, need;

  for (g_hash_table_iter_init (&iter, needs); g_hash_table_iter_next (&iter, &location, &need);)
    if (is_worth_trimming (job, need, g_hash_table_lookup (old_needs, location)))
      {
        g_hash_table_add (emptied, location);
        g_hash_table_iter_remove (&iter);
      }

  DsRelocation relocation = { name_data_file (job, needs), .emptied = emptied };

  if (g_hash_table_size (emptied) == 0 || is_in_place (job, &relocation))
    return proto;
  return ds_relocate (job->arena, job->model, proto, relocation, job->planned);
}

/* protobuf cannot read a message of 2 GiB, so the weights of one that large move out, in `proto`. */
static DsContent *
encode_readable (Job *job, const Onnx__ModelProto **proto, const DsRelocation *relocation, GError **error)
{
  if (relocation != NULL)
    *proto = ds_relocate (job->arena, job->model, *proto, *relocation, job->planned);

  g_autoptr (DsContent) content = ds_encode_model (job->arena, job->model, *proto);
  if (content->size <= G_MAXINT32)
    return g_steal_pointer (&content);
  if (relocation != NULL)
    {
      g_set_error (error, DS_ERROR, DS_ERROR_EXPORT,
                   _ ("The model would pass 2 GiB even with external data, and no runtime could read it."));
      return NULL;
    }

  g_autoptr (GHashTable) needs = ds_data_needs_new (*proto);
  const char *location = name_data_file (job, needs);

  ds_sentences_add (job->warnings, _ ("The model would pass 2 GiB, so its weights go to %s."), location);
  return encode_readable (job, proto, &(DsRelocation){ location, DEFAULT_THRESHOLD }, error);
}

gboolean
ds_save (const DsModel *model, const Onnx__ModelProto *proto, const char *path,
         const DsRelocation *relocation, GStrvBuilder *warnings, GCancellable *cancellable, GError **error)
{
  g_auto (Job) job = {
    .model = model,
    .path = path,
    .cancellable = cancellable,
    .arena = ds_arena_new (),
    .staging = ds_staging_new (),
    .planned = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, (GDestroyNotify) ds_content_free),
    .absent = g_ptr_array_new (),
    .cut_short = g_ptr_array_new (),
    .warnings = warnings,
  };

  if (!ds_source_check (model->source, error) || !check_target (model, path, error))
    return FALSE;
  if (relocation != NULL && is_in_place (&job, relocation))
    relocation = NULL;
  if (relocation == NULL)
    proto = trim_data (&job, proto);

  g_autoptr (DsContent) content = encode_readable (&job, &proto, relocation, error);
  return content != NULL && write_data (&job, proto, error)
         && ds_content_commit (content, job.staging, path, cancellable, error);
}

GBytes *
ds_save_to_bytes (const DsModel *model, const Onnx__ModelProto *proto, GCancellable *cancellable,
                  GError **error)
{
  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (DsContent) content = ds_encode_model (arena, model, proto);

  if (content->size <= G_MAXINT32)
    return ds_content_gather (content, cancellable, error);
  g_set_error (error, DS_ERROR, DS_ERROR_LIMIT,
               _ ("The model would pass 2 GiB, which is the limit in memory. Save it to a file instead."));
  return NULL;
}

gboolean
ds_save_check_apart (const DsModel *model, const char *path, GError **error)
{
  if (!ds_paths_are_same (ds_source_get_path (model->source), name_output (path)))
    return check_target (model, path, error);
  g_set_error (error, DS_ERROR, DS_ERROR_EXPORT,
               _ ("%s is the model itself, which would be lost. Choose another name."),
               ds_source_get_name (model->source));
  return FALSE;
}
