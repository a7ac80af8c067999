/* sketch IN.txt OUT.onnx: writes the model that a text in the language of sketch.h describes. */
#include "sketch.h"

static gboolean
convert (const char *source, const char *target, GError **error)
{
  g_autofree char *text = NULL;

  if (!g_file_get_contents (source, &text, NULL, error))
    return FALSE;

  g_autoptr (GBytes) model = sketch_bytes (text);
  return g_file_set_contents (target, g_bytes_get_data (model, NULL), (gssize) g_bytes_get_size (model),
                              error);
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  if (argc != 3)
    g_printerr ("Usage: sketch IN.txt OUT.onnx\n");
  else if (!convert (argv[1], argv[2], &error))
    g_printerr ("sketch: %s\n", error->message);
  else
    return EXIT_SUCCESS;
  return EXIT_FAILURE;
}
