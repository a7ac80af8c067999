/* Reads the recorded runs of a corpus model. */
#include "truth.h"

#include "check.h"
#include "model/build.h"

JsonObject *
truth_load (const char *name)
{
  g_autofree char *file_name = g_strconcat (name, ".truth.json.gz", NULL);
  g_autofree char *path = corpus_path (file_name);
  g_autofree char *compressed = NULL;
  g_autoptr (GError) error = NULL;
  gsize size;

  g_file_get_contents (path, &compressed, &size, &error);
  g_assert_no_error (error);

  g_autoptr (GInputStream) raw = g_memory_input_stream_new_from_data (compressed, (gssize) size, NULL);
  g_autoptr (GZlibDecompressor) gzip = g_zlib_decompressor_new (G_ZLIB_COMPRESSOR_FORMAT_GZIP);
  g_autoptr (GInputStream) text = g_converter_input_stream_new (raw, G_CONVERTER (gzip));
  g_autoptr (JsonParser) parser = json_parser_new ();

  json_parser_load_from_stream (parser, text, NULL, &error);
  g_assert_no_error (error);
  return json_node_dup_object (json_parser_get_root (parser));
}

guint
truth_count_runs (JsonObject *truth)
{
  return json_array_get_length (json_object_get_array_member (truth, "bindings"));
}

static JsonObject *
get_bindings (JsonObject *truth, guint run)
{
  return json_array_get_object_element (json_object_get_array_member (truth, "bindings"), run);
}

static void
set_size (JsonObject *bindings, const char *name, JsonNode *size, gpointer sizes)
{
  sizes_set (sizes, name, json_node_get_int (size));
}

Sizes *
truth_get_sizes (JsonObject *truth, guint run, const DsAnalysis *analysis)
{
  Sizes *sizes = sizes_new (analysis);

  json_object_foreach_member (get_bindings (truth, run), set_size, sizes);
  return sizes;
}

static void
add_pin (JsonObject *bindings, const char *name, JsonNode *size, gpointer edits)
{
  g_autofree char *text = g_strdup_printf ("%s=%" G_GINT64_FORMAT, name, json_node_get_int (size));

  g_assert_true (ds_edits_add (edits, DS_EDIT_SET, text, NULL));
}

DsEdits *
truth_get_pins (JsonObject *truth, guint run)
{
  DsEdits *edits = ds_edits_new ();

  json_object_foreach_member (get_bindings (truth, run), add_pin, edits);
  return edits;
}

static Onnx__ValueInfoProto *
without_shape (DsArena *arena, const Onnx__ValueInfoProto *info)
{
  DsStatedType type = *ds_stated_type_new (arena, info->type);

  type.rank = -1;
  return ds_build_value_info (arena, info->name, &type);
}

DsModel *
truth_open_model (JsonObject *truth, const char *name)
{
  g_autoptr (DsModel) model = corpus_model (name);

  if (json_object_get_boolean_member (truth, "as_declared"))
    return g_steal_pointer (&model);

  DsArena *arena = ds_arena_new ();
  Onnx__ModelProto *proto = ds_build_copy (arena, model->proto);
  Onnx__GraphProto *graph = ds_build_copy (arena, proto->graph);

  graph->n_value_info = 0;
  graph->output = ds_arena_copy (arena, graph->output, graph->n_output * sizeof (gpointer));
  for (gsize i = 0; i < graph->n_output; i++)
    graph->output[i] = without_shape (arena, graph->output[i]);
  proto->graph = graph;

  DsModel *forgetful = ds_model_derive (model, proto, arena, NULL);
  g_assert_nonnull (forgetful);
  return forgetful;
}
