/* Makes the names, constants and attributes of a reproducer afresh, so that nothing slips into it. */
#include "export/scrub.h"

#include "base/limits.h"
#include "infer/plan.h"
#include "model/build.h"
#include "model/numbers.h"
#include "model/visit.h"

enum
{
  LONGEST_STRING = 1024,
};

struct DsScrubber
{
  const DsModel *model;
  DsArena *arena;
  gboolean anonymize;
  GHashTable *aliases; /* "kind name" -> what replaces it */
  GHashTable *tensors; /* "graph name" -> its unique name, so that two producers of one name still clash */
  GHashTable *taken;
  DsScrubCounts counts;
};

DsScrubber *
ds_scrubber_new (const DsModel *model, DsArena *arena, gboolean anonymize)
{
  DsScrubber *scrubber = g_new (DsScrubber, 1);

  *scrubber = (DsScrubber){
    model,
    arena,
    anonymize,
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
    g_hash_table_new (g_str_hash, g_str_equal),
  };
  return scrubber;
}

void
ds_scrubber_free (DsScrubber *scrubber)
{
  g_hash_table_unref (scrubber->aliases);
  g_hash_table_unref (scrubber->tensors);
  g_hash_table_unref (scrubber->taken);
  g_free (scrubber);
}

DsScrubCounts
ds_scrubber_get_counts (const DsScrubber *scrubber)
{
  return scrubber->counts;
}

char *
ds_scrub_name (DsScrubber *scrubber, const char *kind, const char *name)
{
  if (!scrubber->anonymize)
    return (char *) name;

  g_autofree char *key = g_strconcat (kind, " ", name, NULL);
  char *alias = g_hash_table_lookup (scrubber->aliases, key);
  if (alias == NULL)
    {
      alias = ds_arena_printf (scrubber->arena, "%s%u", kind, g_hash_table_size (scrubber->aliases));
      g_hash_table_insert (scrubber->aliases, g_steal_pointer (&key), alias);
    }
  return alias;
}

char *
ds_scrub_tensor_name (DsScrubber *scrubber, const DsTensor *tensor)
{
  if (tensor == NULL)
    return (char *) "";

  g_autofree char *key = g_strdup_printf ("%u %s", tensor->graph->id, tensor->name);
  char *name = g_hash_table_lookup (scrubber->tensors, key);
  if (name == NULL)
    {
      name = ds_scrub_name (scrubber, "t", scrubber->anonymize ? key : tensor->name);
      while (g_hash_table_contains (scrubber->taken, name))
        name = ds_arena_printf (scrubber->arena, "%s_%u", name, tensor->graph->id);
      g_hash_table_add (scrubber->taken, name);
      g_hash_table_insert (scrubber->tensors, g_steal_pointer (&key), name);
    }
  return name;
}

static gconstpointer
scrub_dim (gconstpointer message, gpointer scrubber)
{
  Onnx__TensorShapeProto__Dimension *dim = (gpointer) message;

  if (dim->value_case == ONNX__TENSOR_SHAPE_PROTO__DIMENSION__VALUE_DIM_PARAM)
    dim->dim_param = ds_scrub_name (scrubber, "d", dim->dim_param);
  return dim;
}

Onnx__TypeProto *
ds_scrub_type (DsScrubber *scrubber, const Onnx__TypeProto *type)
{
  Onnx__TypeProto *fresh = ds_build_type (scrubber->arena, ds_stated_type_new (scrubber->arena, type));

  if (fresh != NULL)
    ds_visit_messages (NULL, fresh, &onnx__tensor_shape_proto__dimension__descriptor, scrub_dim, scrubber);
  return fresh;
}

Onnx__TensorProto *
ds_scrub_numbers (DsScrubber *scrubber, DsElem elem, int rank, const gint64 *dims, const DsNumber *numbers)
{
  Onnx__TensorProto *constant = ds_build_tensor (scrubber->arena, NULL, elem, rank, dims, numbers);

  if (constant != NULL)
    {
      scrubber->counts.constants++;
      scrubber->counts.numbers += ds_tensor_proto_count (constant);
    }
  return constant;
}

Onnx__TensorProto *
ds_scrub_constant (DsScrubber *scrubber, const Onnx__TensorProto *constant, gboolean keep)
{
  DsArena *arena = scrubber->arena;
  DsNumber numbers[DS_MAX_ITEMS];
  guint count;
  g_auto (DsDataFiles) files = { scrubber->model };
  DsReadResult result = ds_model_read_numbers (&files, constant, numbers, &count);

  if (keep && result == DS_READ_OK)
    return ds_scrub_numbers (scrubber, ds_elem_from_number (constant->data_type), (int) constant->n_dims,
                             constant->dims, numbers);

  Onnx__TensorProto *blank = ds_build_message (arena, &onnx__tensor_proto__descriptor);
  blank->has_data_type = constant->has_data_type;
  blank->data_type = constant->data_type;
  blank->n_dims = constant->n_dims;
  blank->dims = constant->dims;
  scrubber->counts.blanked++;
  if (result != DS_READ_MALFORMED) /* one that is stays so, by having no elements */
    {
      blank->has_data_location = TRUE;
      blank->data_location = ONNX__TENSOR_PROTO__DATA_LOCATION__EXTERNAL;
      ds_build_append (arena, blank, external_data, ds_build_entry (arena, "location", "left-out.data"));
    }
  return blank;
}

Onnx__SparseTensorProto *
ds_scrub_sparse (DsScrubber *scrubber, const Onnx__SparseTensorProto *sparse)
{
  Onnx__SparseTensorProto *blank = ds_build_message (scrubber->arena, &onnx__sparse_tensor_proto__descriptor);

  blank->n_dims = sparse->n_dims;
  blank->dims = sparse->dims;
  blank->values = sparse->values != NULL ? ds_scrub_constant (scrubber, sparse->values, FALSE) : NULL;
  blank->indices = sparse->indices != NULL ? ds_scrub_constant (scrubber, sparse->indices, FALSE) : NULL;
  return blank;
}

static gboolean
is_public_domain (const char *domain)
{
  return domain[0] == '\0' || g_str_has_prefix (domain, "ai.onnx.") || g_str_equal (domain, "com.microsoft");
}

/* The strings of a known operator choose among its modes, except for labels, words and patterns. */
static gboolean
holds_modes (const DsNode *node, const Onnx__AttributeProto *attribute)
{
  static const char *const free_texts[] = { "default_string", "delimiter", "pattern", "value_string", NULL };

  if (ds_find_operator (node) == NULL)
    return FALSE;
  return attribute->n_strings > 0 ? g_str_equal (attribute->name, "activations")
                                  : !g_strv_contains (free_texts, attribute->name);
}

static ProtobufCBinaryData
scrub_string (DsScrubber *scrubber, ProtobufCBinaryData string, gboolean is_mode)
{
  if (string.len > LONGEST_STRING)
    {
      scrubber->counts.blanked++;
      return (ProtobufCBinaryData){ 0 };
    }
  if (is_mode || !scrubber->anonymize || string.len == 0)
    return string;

  g_autofree char *text = g_strndup ((const char *) string.data, string.len);
  char *alias = ds_scrub_name (scrubber, "s", text);
  return (ProtobufCBinaryData){ strlen (alias), (guint8 *) alias };
}

static gboolean
holds_constant (const DsNode *node)
{
  return node->n_outputs > 0 && node->outputs[0] != NULL && node->outputs[0]->role == DS_ROLE_CONSTANT;
}

static Onnx__AttributeProto *
scrub_attribute (DsScrubber *scrubber, const DsNode *node, const Onnx__AttributeProto *old,
                 gboolean keep_value)
{
  DsArena *arena = scrubber->arena;
  Onnx__AttributeProto *new = ds_build_copy (arena, old);
  gboolean is_mode = holds_modes (node, old);

  new->base.n_unknown_fields = 0;
  new->doc_string = NULL;
  new->name = is_public_domain (node->domain) ? old->name : ds_scrub_name (scrubber, "a", old->name);
  new->s = scrub_string (scrubber, old->s, is_mode);
  new->strings = ds_arena_array (arena, ProtobufCBinaryData, old->n_strings);
  for (gsize i = 0; i < old->n_strings; i++)
    new->strings[i] = scrub_string (scrubber, old->strings[i], is_mode);

  /* Outside ai.onnx, as in a linear classifier, a list of reals holds weights. */
  if (old->n_floats > 0 && !keep_value && (node->domain[0] != '\0' || holds_constant (node)))
    {
      new->floats = ds_arena_array (arena, float, old->n_floats);
      scrubber->counts.blanked++;
    }

  /* What a shape operator holds, such as a value to fill with, is no weight. */
  if (old->t != NULL)
    new->t = ds_scrub_constant (scrubber, old->t, keep_value || ds_node_get_family (node) == DS_FAMILY_SHAPE);
  new->sparse_tensor = old->sparse_tensor != NULL ? ds_scrub_sparse (scrubber, old->sparse_tensor) : NULL;
  new->tp = ds_scrub_type (scrubber, old->tp);
  new->n_tensors = new->n_sparse_tensors = new->n_type_protos = 0; /* no rule reads these */
  if (ds_node_find_subgraph (node, old->name) == NULL)
    {
      new->g = NULL;
      new->n_graphs = 0;
    }
  return new;
}

Onnx__NodeProto *
ds_scrub_node (DsScrubber *scrubber, const DsNode *node, gboolean keep_value)
{
  Onnx__NodeProto *proto = ds_build_message (scrubber->arena, &onnx__node_proto__descriptor);
  gboolean is_public = is_public_domain (node->domain);

  proto->name = ds_scrub_name (scrubber, "n", node->name);
  proto->op_type = is_public ? (char *) node->op : ds_scrub_name (scrubber, "Op", node->op);
  if (node->domain[0] != '\0')
    proto->domain = is_public ? (char *) node->domain : ds_scrub_name (scrubber, "domain", node->domain);
  proto->n_attribute = node->n_attributes;
  proto->attribute = ds_arena_array (scrubber->arena, Onnx__AttributeProto *, node->n_attributes);
  for (guint i = 0; i < node->n_attributes; i++)
    proto->attribute[i] =
        scrub_attribute (scrubber, node, node->attributes[i], keep_value && holds_constant (node));
  return proto;
}
