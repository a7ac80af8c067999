/* External data: the files beside a model that hold its weights. */
#include "model/external.h"

#include "base/i18n.h"
#include "model/sniff.h"
#include "model/text.h"

static const char *
find_key (const Onnx__TensorProto *tensor, const char *key)
{
  return ds_entries_find (tensor->external_data, tensor->n_external_data, key);
}

const char *
ds_tensor_proto_location (const Onnx__TensorProto *tensor)
{
  if (tensor->data_location != ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL)
    return NULL;

  const char *location = find_key (tensor, "location");
  return location != NULL ? location : "";
}

static gboolean
parse_size (const char *text, gint64 *size)
{
  return text == NULL || text[0] == '\0'
         || g_ascii_string_to_signed (text, 10, 0, G_MAXINT64 / 2, size, NULL);
}

gboolean
ds_tensor_proto_get_range (const Onnx__TensorProto *tensor, gint64 *offset, gint64 *length)
{
  *offset = 0;
  *length = -1;
  return parse_size (find_key (tensor, "offset"), offset) && parse_size (find_key (tensor, "length"), length);
}

/* A GFile could tell, but making one loads the desktop's file system modules. */
static gboolean
is_inside (const char *path, const char *folder)
{
  g_autofree char *prefix = g_build_filename (folder, G_DIR_SEPARATOR_S, NULL);

  return g_str_has_prefix (path, prefix);
}

static gboolean
is_beside_target (const char *file, const char *model_path)
{
  g_autofree char *model = ds_path_follow (model_path);
  g_autofree char *folder = g_path_get_dirname (model);

  return is_inside (file, folder);
}

static gboolean
is_model (const char *path)
{
  g_autoptr (DsSource) source = ds_source_open (path, NULL, NULL, NULL);

  return source != NULL && ds_sniff_source (source, NULL);
}

/* A model that is itself a link, as in Hugging Face's cache, may also keep its data beside its target. The
 * other models of its folder, such as its exports, may share that data. */
static gboolean
stays_beside (const char *model_path, const char *path)
{
  g_autofree char *file = ds_path_follow (path);
  g_autofree char *folder = g_path_get_dirname (model_path);
  g_autofree char *real_folder = ds_path_follow (folder);

  if (is_inside (file, real_folder) || is_beside_target (file, model_path))
    return TRUE;

  g_auto (GStrv) neighbours = ds_folder_list_models (folder);
  for (char **neighbour = neighbours; *neighbour != NULL; neighbour++)
    if (is_beside_target (file, *neighbour) && is_model (*neighbour))
      return TRUE;
  return FALSE;
}

static gboolean
climbs_out (const char *location)
{
  g_auto (GStrv) parts = g_strsplit_set (location, "/\\", -1);
  int depth = 0;

  for (guint i = 0; parts[i] != NULL && depth >= 0; i++)
    if (g_str_equal (parts[i], ".."))
      depth--;
    else if (parts[i][0] != '\0' && !g_str_equal (parts[i], "."))
      depth++;
  return depth <= 0 || g_path_is_absolute (location);
}

static gboolean
fail_outside (const char *location, GError **error)
{
  g_set_error (error, DS_ERROR, DS_ERROR_EXPORT,
               _ ("The external data location '%s' is not inside the model's folder."), location);
  return FALSE;
}

gboolean
ds_external_check (const char *location, GError **error)
{
  return !climbs_out (location) || fail_outside (location, error);
}

char *
ds_external_path (const char *model_path, const char *location)
{
  g_autoptr (GString) bytes = ds_text_unescape (location, strlen (location));
  g_autofree char *model = g_canonicalize_filename (model_path, NULL);
  g_autofree char *folder = g_path_get_dirname (model);

  return g_canonicalize_filename (bytes != NULL ? bytes->str : location, folder);
}

char *
ds_external_resolve (const char *model_path, const char *location, GError **error)
{
  g_autofree char *model = g_canonicalize_filename (model_path, NULL);
  g_autofree char *path = ds_external_path (model, location);

  if (!climbs_out (location) && stays_beside (model, path))
    return g_steal_pointer (&path);
  fail_outside (location, error);
  return NULL;
}

DsSource *
ds_external_open (const DsModel *model, const char *location, GError **error)
{
  const char *model_path = ds_source_get_path (model->source);

  if (model_path == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                   _ ("The model was not read from a folder, so its data file '%s' cannot be found."),
                   location);
      return NULL;
    }

  g_autofree char *path = ds_external_resolve (model_path, location, error);
  return path != NULL ? ds_source_open (path, NULL, NULL, error) : NULL;
}

const DsSource *
ds_data_files_get (DsDataFiles *files, const char *location, GError **error)
{
  if (g_strcmp0 (location, files->location) != 0)
    {
      ds_data_files_clear (files);
      files->location = location;
      files->file = ds_external_open (files->model, location, error);
    }
  return files->file;
}

void
ds_data_files_clear (DsDataFiles *files)
{
  files->location = NULL;
  g_clear_pointer (&files->file, ds_source_free);
}
