/* Hashes each node's operator, attributes and constants. */
#include "compare/diff/labels.h"

#include "base/limits.h"
#include "compare/diff/match.h"
#include "model/array.h"
#include "model/numbers.h"

typedef struct
{
  guint64 form;
  guint64 sample;     /* 0 if it cannot be read */
  gboolean is_weight; /* longer than any list of axes, and so likely to be the only one of its kind */
} Constant;

static guint64
mix_bytes (guint64 hash, gconstpointer data, gsize size)
{
  for (gsize i = 0; i < size; i++)
    hash = ds_hash_mix (hash, ((const guint8 *) data)[i]);
  return ds_hash_mix (hash, size);
}

static guint64
mix_text (guint64 hash, const char *text)
{
  return ds_hash_mix (hash, g_str_hash (text));
}

static guint64
hash_attribute (const Onnx__AttributeProto *attribute)
{
  guint64 hash = ds_hash_mix (mix_text (0, attribute->name), (guint64) attribute->i);

  hash = mix_bytes (hash, &attribute->f, sizeof attribute->f);
  hash = mix_bytes (hash, attribute->s.data, attribute->s.len);
  return mix_bytes (hash, attribute->ints, MIN (attribute->n_ints, DS_MAX_RANK) * sizeof *attribute->ints);
}

static Constant
sample_constant (DsModel *model, const DsTensor *tensor)
{
  g_autoptr (DsArray) array = ds_array_open (model, tensor, NULL);
  const Onnx__TensorProto *proto = tensor->initializer;
  double numbers[DS_MAX_RANK];

  if (array == NULL && proto == NULL)
    return (Constant){ 1 };
  if (array == NULL)
    return (Constant){ mix_bytes (ds_elem_from_number (proto->data_type), proto->dims,
                                  proto->n_dims * sizeof (gint64)),
                       0, ds_tensor_proto_count (proto) > DS_MAX_RANK };

  gsize count = MIN (array->count, DS_MAX_RANK);
  gboolean is_read = ds_array_read (array, 0, count, numbers, NULL);

  return (Constant){ mix_bytes (array->elem, array->dims, array->rank * sizeof (gint64)),
                     is_read ? mix_bytes (0, numbers, count * sizeof *numbers) : 0,
                     array->count > DS_MAX_RANK };
}

static DsLabel
label_node (const DsNode *node, const Constant *constants)
{
  guint64 op = mix_text (mix_text (0, node->domain), node->op);
  guint64 form = op, samples = 0, weights = 0, names = 0;

  /* A sum, since their order means nothing. */
  for (guint i = 0; i < node->n_attributes; i++)
    form += hash_attribute (node->attributes[i]);
  for (guint i = 0; i < node->n_inputs; i++)
    {
      if (!ds_tensor_is_stored (node->inputs[i]))
        continue;

      const Constant *constant = &constants[node->inputs[i]->id];
      form = ds_hash_mix (ds_hash_mix (form, i), constant->form);
      samples = ds_hash_mix (samples, constant->sample);
      if (constant->is_weight)
        names = mix_text (names, node->inputs[i]->name);
      if (constant->is_weight && constant->sample != 0)
        weights = ds_hash_mix (weights, constant->sample);
    }
  return (DsLabel){ { ds_hash_mix (form, samples), ds_hash_mix (form, 0), op },
                    weights != 0 ? ds_hash_mix (op, weights) : 0,
                    names != 0 ? ds_hash_mix (form, names) : 0 };
}

DsLabel *
ds_labels_new (DsModel *model)
{
  g_autofree Constant *constants = g_new0 (Constant, model->n_tensors);
  DsLabel *labels = g_new0 (DsLabel, model->n_nodes);

  for (guint i = 0; i < model->n_tensors; i++)
    if (ds_tensor_is_stored (model->tensors[i]) && model->tensors[i]->n_consumers > 0)
      constants[i] = sample_constant (model, model->tensors[i]);
  for (guint i = 0; i < model->n_nodes; i++)
    if (!ds_node_is_constant (model->nodes[i]))
      labels[i] = label_node (model->nodes[i], constants);
  return labels;
}
