/* Exports in one line. */
#include "exporting.h"

DsAnalysis *
analyze_file (const char *path, const char *edits)
{
  g_autoptr (DsModel) model = open_model (path);
  g_autoptr (DsEdits) list = parse_edits (edits);
  g_autoptr (GError) error = NULL;
  DsAnalysis *analysis = ds_analysis_new (model, list, NULL, &error);

  g_assert_no_error (error);
  return analysis;
}

const char *
join_sentences (GStrv sentences)
{
  g_autofree char *text = g_strjoinv (" ", sentences);

  g_strfreev (sentences);
  return g_intern_string (text);
}

const char *
export_file (const char *from, const char *edits, const char *to)
{
  g_autoptr (DsAnalysis) analysis = analyze_file (from, edits);
  g_autoptr (GError) error = NULL;
  GStrv warnings = NULL;

  ds_analysis_export (analysis, to, DS_EXPORT_DEFAULT, &warnings, NULL, &error);
  g_assert_no_error (error);
  return join_sentences (warnings);
}

DsModel *
export_sketch (const char *sketch, const char *edits)
{
  write_sketch ("in.onnx", sketch);
  export_file ("in.onnx", edits, "out.onnx");
  return open_model ("out.onnx");
}

void
refuse_export (const char *from, const char *to, const char *fragment)
{
  g_autoptr (DsAnalysis) analysis = analyze_file (from, NULL);
  GError *error = NULL;

  g_assert_false (ds_analysis_export (analysis, to, DS_EXPORT_DEFAULT, NULL, NULL, &error));
  expect_error (&error, DS_ERROR_EXPORT, fragment);
}

gboolean
file_holds (const char *path, const char *text)
{
  g_autoptr (GBytes) bytes = read_bytes (path);

  return memmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), text, strlen (text)) != NULL;
}
