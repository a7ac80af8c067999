/* Recognises the files that people bring by mistake. */
#include "model/sniff.h"

#include "base/i18n.h"
#include "model/wire.h"
#include "onnx.pb-c.h"

#include <dimscope/types.h>

enum
{
  HEAD_SIZE = 512,
};

#define ARCHIVE N_ ("This is a compressed file or an archive. Unpack it, and open the .onnx file inside.")
#define CHECKPOINT                                                                                           \
  N_ ("This is a PyTorch checkpoint or another Python pickle. Convert it with torch.onnx.export.")
#define HTML N_ ("This is an HTML page, such as a download link may lead to. Download the raw file instead.")
#define WEIGHTS N_ ("This is a safetensors file, which holds only weights. Export the network to ONNX first.")

/* The first pattern that matches the file's head decides. */
static const struct
{
  const char *pattern;
  const char *description;
} kinds[] = {
  { "^version https://(git-lfs|hawser)",
    N_ ("This is a Git LFS pointer. Fetch the real file with 'git lfs pull'.") },
  { "^(\\.\\./)*\\.git/annex/|^/annex/objects/",
    N_ ("This is a git-annex pointer. Fetch the real file with 'git annex get'.") },
  { "(?i)^(\\xef\\xbb\\xbf)?\\s*<(!doctype html|html|head|body|!--|script|meta)", HTML },
  { "^(\\xef\\xbb\\xbf)?\\s*<\\?xml",
    N_ ("This is an XML document, such as a server's error page or an OpenVINO model.") },
  { "^PK\\x03\\x04.*(data\\.pkl|constants\\.pkl|/version|\\.format_version)", CHECKPOINT },
  { "^\\x80[\\x02-\\x05]", CHECKPOINT },
  { "^PK(\\x03\\x04|\\x05\\x06)", N_ ("This is a ZIP archive. Unpack it, and open the .onnx file inside.") },
  { "^(\\x1f\\x8b|BZh[1-9]|\\xfd7zXZ|\\x28\\xb5\\x2f\\xfd|7z\\xbc\\xaf|Rar!\\x1a)", ARCHIVE },
  { "^.{257}ustar[\\x00 ]", ARCHIVE },
  { "^.{4}ORTM",
    N_ ("This is an .ort file, ONNX Runtime's own format. Open the .onnx file that it was made from.") },
  { "^.{4}TFL3", N_ ("This is a TensorFlow Lite model. Convert it to ONNX first.") },
  { "^\\x89HDF\\r\\n", N_ ("This is an HDF5 file, such as a Keras model. Convert it to ONNX first.") },
  { "^GGUF", N_ ("This is a GGUF file. Export the original network to ONNX instead.") },
  { "^[fp]trt", N_ ("This is a TensorRT engine. Open the .onnx file that it was built from.") },
  { "^\\x93NUMPY", N_ ("This is a NumPy array.") },
  { "^.{4}\\x00{4}\\{\"", WEIGHTS },
  { "^(\\xef\\xbb\\xbf)?\\s*\\{\\s*\"",
    N_ ("This is JSON text, such as a configuration or a server's error message.") },
  { "^\\s*(<\\s*)?ir_version\\s*:",
    N_ ("This is a model written as text. Save it in the binary format with onnx.save.") },
  { "^\\x00{16}", N_ ("It starts with zeros, as an unfinished download or a file of weights may.") },
  { "^[^\\x00-\\x08\\x0e-\\x1f]*$", N_ ("This is a text file.") },
};

gboolean
ds_sniff_model (const guint8 *head, gsize length)
{
  guint64 tag;

  if (ds_wire_read_varint (head, length, &tag) == 0)
    return length == 1;

  const ProtobufCFieldDescriptor *known =
      protobuf_c_message_descriptor_get_field (&onnx__model_proto__descriptor, (guint) (tag >> 3));
  return known != NULL
         && tag
                == ds_wire_tag (known->id, known->type == PROTOBUF_C_TYPE_INT64
                                               ? PROTOBUF_C_WIRE_TYPE_VARINT
                                               : PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
}

static const char *
describe (const char *name, const guint8 *head, gsize length)
{
  if (g_str_has_suffix (name, ".onnx.data") || g_str_has_suffix (name, ".onnx_data"))
    return _ ("This is a model's external data. Open the .onnx file beside it.");

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    {
      g_autoptr (GRegex) regex = g_regex_new (kinds[i].pattern, G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);

      if (g_regex_match_full (regex, (const char *) head, (gssize) length, 0, 0, NULL, NULL))
        return _ (kinds[i].description);
    }
  return NULL;
}

gboolean
ds_sniff_source (const DsSource *source, GError **error)
{
  const char *name = ds_source_get_name (source);
  gsize length = MIN (ds_source_get_size (source), HEAD_SIZE);
  guint8 head[HEAD_SIZE + 1] = { 0 };

  if (!ds_source_read (source, 0, head, length, error))
    return FALSE;

  const char *description = describe (name, head, length);
  if (length == 0)
    g_set_error (error, DS_ERROR, DS_ERROR_NOT_A_MODEL, _ ("%s is empty."), name);
  else if (description != NULL)
    /* Translators: a file's name, and sentences on what the file is. */
    g_set_error (error, DS_ERROR, DS_ERROR_NOT_A_MODEL, _ ("%s is not an ONNX model. %s"), name, description);
  else if (!ds_sniff_model (head, length))
    g_set_error (error, DS_ERROR, DS_ERROR_NOT_A_MODEL, _ ("%s is not an ONNX model."), name);
  else
    return TRUE;
  return FALSE;
}

void
ds_sniff_folder (const char *path, GError **error)
{
  g_auto (GStrv) models = ds_folder_list_models (path);
  g_autofree char *name = g_filename_display_name (path);
  g_autofree char *first = models[0] != NULL ? g_filename_display_basename (models[0]) : NULL;

  if (first != NULL)
    g_set_error (error, DS_ERROR, DS_ERROR_NOT_A_MODEL,
                 _ ("%s is a folder. Open a model inside it, such as %s."), name, first);
  else
    g_set_error (error, DS_ERROR, DS_ERROR_NOT_A_MODEL, _ ("%s is a folder, and holds no .onnx file."), name);
}
