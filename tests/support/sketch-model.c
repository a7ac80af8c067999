/* Loads a sketch. Apart from sketch.c, so that the sketch program does not link the model reader. */
#include "sketch.h"

DsModel *
sketch_model (const char *text)
{
  g_autoptr (GBytes) bytes = sketch_bytes (text);
  g_autoptr (GError) error = NULL;
  DsModel *model = ds_model_new_from_bytes (bytes, &error);

  if (model == NULL)
    g_error ("Cannot load the sketch: %s\n%s", error->message, text);
  return model;
}
