/* A model's properties and a node's attributes, as text for people. */
#include "base/i18n.h"
#include "base/limits.h"
#include "model/functions.h"
#include "model/numbers.h"
#include "model/text.h"
#include "model/visit.h"
#include "model/weights.h"

enum
{
  MOST_ITEMS = 32,
  LONGEST_TEXT = 1000,
};

static void
append_text (GString *out, const guint8 *bytes, gsize length)
{
  gsize shown = MIN (length, LONGEST_TEXT);

  while (shown < length && shown > 0 && (bytes[shown] & 0xc0) == 0x80)
    shown--;

  g_autoptr (GString) text = ds_text_escape (bytes, shown);
  g_string_append (out, text->str);
  g_string_append (out, shown < length ? "…" : "");
}

/* Writes what goes before an item of a list, or the list's end and FALSE. */
static gboolean
continue_list (GString *out, gsize index, gsize count)
{
  if (index == 0)
    g_string_append_c (out, '[');
  if (index < MIN (count, MOST_ITEMS))
    {
      g_string_append (out, index > 0 ? ", " : "");
      return TRUE;
    }
  if (index < count)
    g_string_append_printf (out, ", … (%" G_GSIZE_FORMAT ")", count);
  g_string_append_c (out, ']');
  return FALSE;
}

static void
append_integers (GString *out, const gint64 *integers, gsize count)
{
  for (gsize i = 0; continue_list (out, i, count); i++)
    g_string_append_printf (out, "%" G_GINT64_FORMAT, integers[i]);
}

static void
append_tensor (GString *out, const Onnx__TensorProto *tensor)
{
  DsElem elem = ds_elem_from_number (tensor->data_type);
  DsNumber numbers[DS_MAX_ITEMS];
  guint count;

  g_string_append (out, ds_elem_name (elem));
  append_integers (out, tensor->dims, tensor->n_dims);
  if (ds_tensor_proto_location (tensor) != NULL
      || ds_model_read_numbers (NULL, tensor, numbers, &count) != DS_READ_OK)
    return;

  g_string_append (out, " = ");
  for (gsize i = 0; tensor->n_dims > 0 ? continue_list (out, i, count) : i == 0; i++)
    if (ds_elem_is_float (elem))
      ds_real_append (out, numbers[i].real, elem);
    else
      g_string_append_printf (out, "%" G_GINT64_FORMAT, numbers[i].integer);
}

static void
append_type (GString *out, const DsStatedType *type)
{
  static const char *const kinds[] = { [DS_KIND_SPARSE] = "sparse",
                                       [DS_KIND_SEQUENCE] = "sequence",
                                       [DS_KIND_OPTIONAL] = "optional",
                                       [DS_KIND_MAP] = "map" };

  if (type == NULL)
    {
      g_string_append_c (out, '?');
      return;
    }
  if (type->kind != DS_KIND_TENSOR)
    g_string_append_printf (out, "%s(", kinds[type->kind]);
  if (type->kind == DS_KIND_MAP)
    g_string_append_printf (out, "%s, ", ds_elem_name (type->elem));
  if (type->kind == DS_KIND_TENSOR || type->kind == DS_KIND_SPARSE)
    g_string_append (out, ds_elem_name (type->elem));
  else
    append_type (out, type->element);
  for (gsize i = 0; type->rank >= 0 && continue_list (out, i, type->rank); i++)
    if (type->dims[i].size >= 0)
      g_string_append_printf (out, "%" G_GINT64_FORMAT, type->dims[i].size);
    else
      g_string_append (out, type->dims[i].name != NULL ? type->dims[i].name : "?");
  if (type->kind != DS_KIND_TENSOR)
    g_string_append_c (out, ')');
}

static void
append_message (GString *out, gconstpointer message)
{
  const ProtobufCMessageDescriptor *kind = ((const ProtobufCMessage *) message)->descriptor;

  if (kind == &onnx__tensor_proto__descriptor)
    append_tensor (out, message);
  else if (kind == &onnx__graph_proto__descriptor)
    {
      guint n_nodes = ((const Onnx__GraphProto *) message)->n_node;

      g_string_append_printf (out, ds_ngettext ("a graph of %u node", "a graph of %u nodes", n_nodes),
                              n_nodes);
    }
  else if (kind == &onnx__sparse_tensor_proto__descriptor)
    {
      const Onnx__SparseTensorProto *sparse = message;

      g_string_append_printf (
          out, "sparse(%s",
          ds_elem_name (ds_elem_from_number (sparse->values ? sparse->values->data_type : 0)));
      append_integers (out, sparse->dims, sparse->n_dims);
      g_string_append_c (out, ')');
    }
  else
    {
      g_autoptr (DsArena) arena = ds_arena_new ();

      append_type (out, ds_stated_type_new (arena, message));
    }
}

static void
append_value (GString *out, ProtobufCType type, gconstpointer values, gsize index)
{
  if (type == PROTOBUF_C_TYPE_INT64)
    g_string_append_printf (out, "%" G_GINT64_FORMAT, ((const gint64 *) values)[index]);
  else if (type == PROTOBUF_C_TYPE_FLOAT)
    ds_real_append (out, ((const float *) values)[index], DS_ELEM_FLOAT);
  else if (type == PROTOBUF_C_TYPE_BYTES)
    {
      const ProtobufCBinaryData *bytes = (const ProtobufCBinaryData *) values + index;

      append_text (out, bytes->data, bytes->len);
    }
  else
    append_message (out, ((const gconstpointer *) values)[index]);
}

/* Shows whichever field is set, since old files do not state an attribute's type. */
static char *
format_attribute (const Onnx__AttributeProto *attribute)
{
  const ProtobufCMessageDescriptor *descriptor = attribute->base.descriptor;
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < descriptor->n_fields; i++)
    {
      const ProtobufCFieldDescriptor *field = &descriptor->fields[i];
      gsize count;
      gconstpointer values = ds_message_get_values (attribute, field, &count);

      if (count == 0 || field->type == PROTOBUF_C_TYPE_STRING || field->type == PROTOBUF_C_TYPE_ENUM)
        continue;
      for (gsize j = 0; field->label == PROTOBUF_C_LABEL_REPEATED ? continue_list (out, j, count) : j == 0;
           j++)
        append_value (out, field->type, values, j);
      return g_string_free (out, FALSE);
    }

  /* Writers may leave out a zero, and a very long string stays in the file. */
  if (attribute->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__INT
      || attribute->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__FLOAT)
    g_string_append_c (out, '0');
  else if (attribute->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__STRING)
    g_string_append (out, attribute->base.n_unknown_fields > 0 ? "…" : "");
  else
    g_string_append (out, "[]");
  return g_string_free (out, FALSE);
}

char **
ds_node_list_attributes (const DsNode *node)
{
  g_return_val_if_fail (node != NULL, NULL);

  char **list = g_new0 (char *, 2 * (gsize) node->n_attributes + 1);

  for (gsize i = 0; i < node->n_attributes; i++)
    {
      list[2 * i] = g_strdup (node->attributes[i]->name);
      list[2 * i + 1] = format_attribute (node->attributes[i]);
    }
  return list;
}

static const Onnx__TensorProto *
weigh (const Onnx__TensorProto *tensor, gpointer data)
{
  guint64 *total = data;

  if (!g_uint64_checked_add (total, *total, MAX (ds_tensor_proto_byte_size (tensor), 0)))
    *total = G_MAXUINT64;
  return tensor;
}

/* An empty value is left out. */
static void
add_property (GStrvBuilder *list, const char *label, const char *value)
{
  if (label != NULL && value != NULL && value[0] != '\0')
    g_strv_builder_add_many (list, label, value, NULL);
}

static void
add_number (GStrvBuilder *list, const char *label, gint64 number)
{
  g_autofree char *text = g_strdup_printf ("%" G_GINT64_FORMAT, number);

  add_property (list, label, number != 0 ? text : NULL);
}

static void
add_opsets (GStrvBuilder *list, const Onnx__ModelProto *proto)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < proto->n_opset_import; i++)
    {
      const char *domain = ds_domain_normalize (proto->opset_import[i]->domain);

      g_string_append_printf (text, "%s%s %" G_GINT64_FORMAT, i > 0 ? ", " : "",
                              domain[0] != '\0' ? domain : "ai.onnx", proto->opset_import[i]->version);
    }
  add_property (list, _ ("Opsets"), text->str);
}

static void
add_weights (GStrvBuilder *list, const Onnx__ModelProto *proto)
{
  g_autoptr (GHashTable) locations = ds_data_needs_new (proto);
  guint64 total = 0;

  ds_visit_weights (NULL, proto, weigh, &total);

  guint n_files;
  g_autofree gpointer *files = g_hash_table_get_keys_as_array (locations, &n_files);
  g_autofree char *size = g_format_size_full (total, G_FORMAT_SIZE_IEC_UNITS);
  g_autofree char *many = g_strdup_printf (ds_ngettext ("%u file", "%u files", n_files), n_files);

  add_property (list, _ ("Weights"), size);
  add_property (list, _ ("External data"), n_files > 1 ? many : files[0]);
}

char **
ds_model_list_properties (const DsModel *model)
{
  g_return_val_if_fail (model != NULL, NULL);

  const Onnx__ModelProto *proto = model->proto;
  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();
  g_autofree char *producer = g_strjoin (" ", proto->producer_name, proto->producer_version, NULL);

  add_property (list, _ ("Graph"), proto->graph->name);
  add_property (list, _ ("Producer"), g_strstrip (producer));
  add_number (list, _ ("IR version"), proto->ir_version);
  add_opsets (list, proto);
  add_property (list, _ ("Domain"), proto->domain);
  add_number (list, _ ("Model version"), proto->model_version);
  add_number (list, _ ("Nodes"), model->n_nodes);
  add_number (list, _ ("Functions"), (gint64) proto->n_functions);
  add_weights (list, proto);
  add_property (list, _ ("Description"), proto->doc_string);
  for (gsize i = 0; i < proto->n_metadata_props; i++)
    add_property (list, proto->metadata_props[i]->key, proto->metadata_props[i]->value);
  return g_strv_builder_end (list);
}
