/* Finds the models of tests/corpus. */
#include "check.h"

char *
corpus_path (const char *name)
{
  return g_strconcat (CORPUS_DIR "/", name, strchr (name, '.') != NULL ? "" : ".onnx", NULL);
}

DsModel *
corpus_model (const char *name)
{
  g_autofree char *path = corpus_path (name);
  g_autoptr (GError) error = NULL;
  DsModel *model = ds_model_open (path, NULL, &error);

  if (model == NULL)
    g_error ("%s", error->message);
  return model;
}
