/* External data: it goes with the model, stays in its folder, and replaces nothing. */
#include "exporting.h"
#include "model/external.h"
#include "model/wire.h"
#include "onnx-fields.h"
#include "wire.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* Writes from/m.onnx with two weights, and makes the folder to/. */
static void
set_up (const char *first, const char *second)
{
  g_autofree char *sketch = g_strdup_printf (
      "const a: uint8[4] = external \"%s\"; const b: uint8[4] = external \"%s\"; y = Add(a, b);", first,
      second);

  write_sketch ("from/m.onnx", sketch);
  write_text ("from/a.bin", "weights!");
  g_assert_no_errno (g_mkdir_with_parents ("to", 0700));
}

static void
expect_payload (const char *path, const char *name, const char *expected)
{
  g_autoptr (DsModel) model = open_model (path);
  g_autoptr (GBytes) bytes =
      ds_model_read_payload (model, ds_model_find_tensor (model, name, NULL)->initializer, G_MAXSIZE);

  g_assert_cmpmem (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), expected, strlen (expected));
}

TEST (goes_along)
{
  g_autoptr (Folder) folder = folder_enter ();

  set_up ("a.bin", "deep/er/b.bin");
  write_text ("from/deep/er/b.bin", "12345678");
  g_assert_cmpstr (export_file ("from/m.onnx", NULL, "to/out.onnx"), ==, "");
  expect_payload ("to/out.onnx", "a", "weig");
  expect_payload ("to/out.onnx", "b", "5678");

  export_file ("from/m.onnx", NULL, "to/out.onnx");
  export_file ("from/m.onnx", NULL, "from/out.onnx");
  expect_entries ("to", "a.bin deep out.onnx");
  expect_entries ("from", "a.bin deep m.onnx out.onnx");
}

TEST (absent_is_a_warning)
{
  g_autoptr (Folder) folder = folder_enter ();

  set_up ("a.bin", "b.bin");
  expect_text (export_file ("from/m.onnx", NULL, "to/out.onnx"), "b.bin is absent");
  expect_entries ("to", "a.bin out.onnx");
}

TEST (never_replaces_a_different_file)
{
  g_autoptr (Folder) folder = folder_enter ();

  set_up ("a.bin", "b.bin");
  write_text ("from/b.bin", "12345678");
  write_text ("to/b.bin", "12345679");
  refuse_export ("from/m.onnx", "to/out.onnx", "b.bin, which is a different file");
  expect_entries ("to", "b.bin");
  g_assert_true (file_holds ("to/b.bin", "12345679"));
}

TEST (the_model_never_replaces_its_data)
{
  g_autoptr (Folder) folder = folder_enter ();

  set_up ("a.bin", "a.bin");
  refuse_export ("from/m.onnx", "from/a.bin", "Choose another name");
  refuse_export ("from/m.onnx", "to/a.bin", "Choose another name");
  expect_payload ("from/m.onnx", "b", "hts!");
}

TEST (stays_in_the_folder)
{
  static const char *const locations[] = { "../private", "sub/../../private", "..\\\\private", "link" };
  g_autoptr (Folder) folder = folder_enter ();

  write_text ("private", "12345678");
  set_up ("a.bin", "a.bin");
  g_assert_no_errno (symlink ("../private", "from/link"));
  for (gsize i = 0; i < G_N_ELEMENTS (locations); i++)
    {
      set_up ("a.bin", locations[i]);
      refuse_export ("from/m.onnx", "to/out.onnx", "not inside the model's folder");
      expect_entries ("to", "");
    }

  set_up ("a.bin", "sub/b.bin");
  write_text ("from/sub/b.bin", "12345678");
  g_assert_no_errno (symlink ("..", "to/sub"));
  refuse_export ("from/m.onnx", "to/out.onnx", "not inside the model's folder");
  expect_entries (".", "from private to");
}

static gboolean
move_out (const char *location, GError **error)
{
  write_sketch ("m.onnx", "const \"../w\": uint8[4] = {65,66,67,68}; const e: uint8[4] = external \"e.bin\";"
                          "const k: uint8[1] = {69}; Sum(\"../w\", e, k)");
  write_text ("e.bin", "efgh");
  g_assert_no_errno (g_mkdir_with_parents ("to", 0700));

  g_autoptr (DsAnalysis) analysis = analyze_file ("m.onnx", NULL);
  return ds_analysis_export_external (analysis, "to/out.onnx", DS_EXPORT_DEFAULT, location, 2, NULL, NULL,
                                      error);
}

TEST (on_request_to_one_file)
{
  g_autoptr (Folder) folder = folder_enter ();
  GError *error = NULL;

  g_assert_false (move_out ("../all.bin", &error));
  expect_error (&error, DS_ERROR_EXPORT, "not inside");
  g_assert_true (move_out ("all.bin", NULL));
  expect_entries ("to", "all.bin out.onnx");
  expect_payload ("to/out.onnx", "../w", "ABCD");
  expect_payload ("to/out.onnx", "e", "efgh");
  expect_payload ("to/out.onnx", "k", "E");
  g_assert_false (file_holds ("to/out.onnx", "ABCD"));
}

TEST (on_request_to_where_it_is)
{
  g_autoptr (Folder) folder = folder_enter ();

  set_up ("a.bin", "a.bin");

  g_autoptr (DsAnalysis) analysis = analyze_file ("from/m.onnx", NULL);
  g_assert_true (
      ds_analysis_export_external (analysis, "from/m.onnx", DS_EXPORT_DEFAULT, "a.bin", 0, NULL, NULL, NULL));
  expect_payload ("from/m.onnx", "b", "hts!");
}

TEST (on_request_to_a_file_each)
{
  g_autoptr (Folder) folder = folder_enter ();

  g_assert_true (move_out (NULL, NULL));
  expect_entries ("to", "e out.onnx tensor.._w");
  expect_payload ("to/out.onnx", "../w", "ABCD");
}

/* Appends a part of the graph with one weight, which is a hole in the file but for its last bytes. */
static void
append_hollow_weight (const char *path, const char *name, gint64 size, const char *ending)
{
  static const guint nesting[] = { TENSOR_RAW_DATA, GRAPH_INITIALIZER, MODEL_GRAPH };
  Message *tensor = message_new ();

  message_add_int (tensor, TENSOR_DIMS, size);
  message_add_int (tensor, TENSOR_DATA_TYPE, DS_ELEM_UINT8);
  message_add_text (tensor, TENSOR_NAME, name);

  g_autoptr (GByteArray) head = g_byte_array_new ();
  g_autoptr (GBytes) fields = message_finish (tensor);
  for (gsize i = 0; i < G_N_ELEMENTS (nesting); i++)
    {
      guint8 header[DS_WIRE_MAX_HEADER];
      guint length =
          ds_wire_write_varint (header, ds_wire_tag (nesting[i], PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED));

      g_byte_array_prepend (head, header, length + ds_wire_write_varint (header + length, head->len + size));
      if (i == 0)
        g_byte_array_prepend (head, g_bytes_get_data (fields, NULL), g_bytes_get_size (fields));
    }

  int fd = g_open (path, O_WRONLY, 0);
  lseek (fd, 0, SEEK_END);
  g_assert_true (ds_write_all (fd, head->data, head->len));
  lseek (fd, size - (gint64) strlen (ending), SEEK_CUR);
  g_assert_true (ds_write_all (fd, ending, strlen (ending)));
  close (fd);
}

TEST (past_2_gib)
{
  g_autoptr (Folder) folder = folder_enter ();
  gint64 offset, length;
  char ending[4] = "";

  write_sketch ("m.onnx", "y = Concat<axis=0>(a, b);");
  append_hollow_weight ("m.onnx", "a", 1 << 30, "one");
  append_hollow_weight ("m.onnx", "b", 1 << 30, "two");
  expect_text (export_file ("m.onnx", NULL, "out.onnx"), "its weights go to out.onnx.data");

  g_autoptr (DsModel) model = open_model ("out.onnx");
  g_autoptr (DsSource) data = ds_external_open (model, "out.onnx.data", NULL);
  expect_stated (model, "y", "uint8[2147483648]");
  g_assert_true (ds_tensor_proto_get_range (model->proto->graph->initializer[1], &offset, &length));
  g_assert_true (ds_source_read (data, offset + length - 3, ending, 3, NULL));
  g_assert_cmpstr (ending, ==, "two");
}

TEST (every_kind_of_tensor_keeps_its_data)
{
  static const char *const sketches[] = {
    "y = Constant<value=uint8[4] external \"a.bin\">();",
    "y = If<then_branch=graph { const a: uint8[4] = external \"a.bin\"; t = Identity(a); },"
    "       else_branch=graph { e = Identity(uint8[4]{1,2,3,4}); }>(bool[]);",
    "function local::F(p) { c = Constant<value=uint8[4] external \"a.bin\">(); r = Add(p, c); output r; }"
    "y = Relu(float[2]);",
  };
  g_autoptr (Folder) folder = folder_enter ();

  set_up ("a.bin", "a.bin");
  for (gsize i = 0; i < G_N_ELEMENTS (sketches); i++)
    {
      write_sketch ("from/m.onnx", sketches[i]);
      refuse_export ("from/m.onnx", "from/a.bin", "Choose another name");
      export_file ("from/m.onnx", NULL, "to/out.onnx");
      g_assert_true (file_holds ("to/a.bin", "weights!"));
      g_assert_no_errno (g_unlink ("to/a.bin"));
    }
}

TEST (data_that_folding_drops_is_still_the_input_s)
{
  g_autoptr (Folder) folder = folder_enter ();
  GError *error = NULL;

  write_sketch ("m.onnx", "const a: uint8[4] = external \"a.bin\"; y = Shape(a);");
  write_text ("a.bin", "abcd");

  g_autoptr (DsAnalysis) analysis = analyze_file ("m.onnx", NULL);
  g_assert_false (ds_analysis_export (analysis, "a.bin", DS_EXPORT_FOLD, NULL, NULL, &error));
  expect_error (&error, DS_ERROR_EXPORT, "Choose another name");
}

TEST (the_model_never_takes_the_place_of_absent_data)
{
  g_autoptr (Folder) folder = folder_enter ();

  set_up ("a.bin", "b.bin");
  refuse_export ("from/m.onnx", "from/b.bin", "Choose another name");
  refuse_export ("from/m.onnx", "to/b.bin", "Choose another name");
  expect_entries ("to", "");
}

TEST (cut_short_is_a_warning)
{
  g_autoptr (Folder) folder = folder_enter ();

  set_up ("a.bin", "a.bin");
  write_text ("from/a.bin", "weights");
  expect_text (export_file ("from/m.onnx", NULL, "to/out.onnx"), "a.bin is cut short: its tensors need 8");
  expect_text (export_file ("from/m.onnx", NULL, "from/out.onnx"), "a.bin is cut short");
}

TEST (an_export_beside_a_cache_link_can_be_exported_again)
{
  g_autoptr (Folder) folder = folder_enter ();

  set_up ("w.bin", "w.bin");
  g_assert_no_errno (g_mkdir ("snapshot", 0700));
  g_assert_no_errno (symlink ("../from/m.onnx", "snapshot/model.onnx"));
  g_assert_no_errno (symlink ("../from/a.bin", "snapshot/w.bin"));
  export_file ("snapshot/model.onnx", NULL, "snapshot/out.onnx");
  g_assert_cmpstr (export_file ("snapshot/out.onnx", NULL, "to/out.onnx"), ==, "");
  expect_payload ("to/out.onnx", "b", "hts!");

  /* A link to what is no model vouches for nothing. */
  write_text ("from/m.onnx", "Text");
  refuse_export ("snapshot/out.onnx", "to/again.onnx", "not inside the model's folder");
}

static gboolean
move_weight (const char *elements, const char *to, const char *location)
{
  g_autofree char *sketch = g_strdup_printf ("const w: uint8[2] = {%s}; y = Abs(w);", elements);

  write_sketch ("m.onnx", sketch);

  g_autoptr (DsAnalysis) analysis = analyze_file ("m.onnx", NULL);
  return ds_analysis_export_external (analysis, to, DS_EXPORT_DEFAULT, location, 0, NULL, NULL, NULL);
}

TEST (new_weights_replace_those_of_the_old_output)
{
  static const char *const locations[] = { "all.bin", NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (locations); i++)
    {
      g_autoptr (Folder) folder = folder_enter ();

      g_assert_true (move_weight ("65,66", "out.onnx", locations[i]));
      g_assert_true (move_weight ("67,68", "out.onnx", locations[i]));
      expect_payload ("out.onnx", "w", "CD");

      /* Not for another output, nor once another model shares them. */
      g_assert_false (move_weight ("69,70", "other.onnx", locations[i]));
      g_assert_true (move_weight ("67,68", "other.onnx", locations[i]));
      g_assert_false (move_weight ("69,70", "out.onnx", locations[i]));
      expect_payload ("other.onnx", "w", "CD");
    }
}

TEST (in_memory_it_keeps_its_references)
{
  g_autoptr (Folder) folder = folder_enter ();

  set_up ("a.bin", "a.bin");
  export_file ("from/m.onnx", NULL, "from/out.onnx");

  g_autoptr (DsAnalysis) analysis = analyze_file ("from/m.onnx", NULL);
  g_autoptr (GBytes) bytes = ds_analysis_export_to_bytes (analysis, DS_EXPORT_DEFAULT, NULL, NULL);
  g_autoptr (GBytes) written = read_bytes ("from/out.onnx");
  g_assert_true (g_bytes_equal (bytes, written));
}
