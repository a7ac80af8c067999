/* Follows an input through the nodes that only move its elements, to those that give them a meaning. */
#include "compare/run/meaning.h"

enum
{
  MOST_STEPS = 12,
  LONGEST_GUESS = 3,
};

/* An input of an operator that counts places along an axis of another. */
typedef struct
{
  const char *port;
  DsMeaningKind kind;
  const char *measured;
  const char *axis_attribute; /* may be NULL */
  int axis;
} Use;

static const Use uses[] = {
  { "indices", DS_MEANING_INDEX, "data", "gather_axis", 0 },
  { "indices", DS_MEANING_INDEX, "weight", NULL, 0 },
  { "input_ids", DS_MEANING_INDEX, "word_embedding", NULL, 0 },
  { "segment_ids", DS_MEANING_INDEX, "segment_embedding", NULL, 0 },
  { "position_ids", DS_MEANING_INDEX, "position_embedding", NULL, 0 },
  { "position_ids", DS_MEANING_INDEX, "cos_cache", NULL, 0 },
  { "batch_indices", DS_MEANING_INDEX, "X", NULL, 0 },
  { "labels", DS_MEANING_INDEX, "scores", NULL, 1 },
  { "target", DS_MEANING_INDEX, "input", NULL, 1 },
  { "sequence_lens", DS_MEANING_LENGTH, "X", "layout", 0 },
  { "sequence_lens", DS_MEANING_LENGTH, "input", "time_axis", 0 },
  { "K", DS_MEANING_LENGTH, "X", NULL, -1 },
  { "nonpad_kv_seqlen", DS_MEANING_LENGTH, "K", NULL, -2 },
  { "mask_index", DS_MEANING_LENGTH, "input", NULL, 1 },
  { "key_padding_mask", DS_MEANING_LENGTH, "query", NULL, 1 },
};

typedef struct
{
  const DsSubject *subject;
  const DsSizes *sizes;
  const DsTensor *input;
  GHashTable *seen;
  DsMeaning meaning;
} Search;

static void
offer (Search *search, DsMeaningKind kind, gint64 number)
{
  if (number >= 0
      && (kind > search->meaning.kind || (kind == search->meaning.kind && number < search->meaning.number)))
    search->meaning = (DsMeaning){ kind, number };
}

static int
get_rank (const Search *search, const DsTensor *tensor)
{
  return ds_analysis_get_rank (search->subject->analysis, tensor);
}

/* -1 if it is not known, or if `tensor` is NULL. */
static gint64
get_dim (const Search *search, const DsTensor *tensor, gint64 axis)
{
  if (tensor == NULL || axis < -get_rank (search, tensor) || axis >= get_rank (search, tensor))
    return -1;
  return ds_subject_get_dim (search->subject, tensor,
                             (int) (axis < 0 ? axis + get_rank (search, tensor) : axis), search->sizes);
}

static gint64
evaluate (const Search *search, DsExpr e)
{
  gint64 number;

  return ds_sizes_evaluate (search->sizes, search->subject->analysis, e, &number) ? number : -1;
}

static const DsValue *
get_value (const Search *search, const DsTensor *tensor)
{
  return tensor != NULL ? ds_analysis_get_value (search->subject->analysis, tensor) : &ds_value_unknown;
}

static gint64
get_scalar (const Search *search, const DsTensor *tensor)
{
  const DsValue *value = get_value (search, tensor);

  return value->items != NULL && ds_shape_count_items (value->shape) == 1 ? evaluate (search, value->items[0])
                                                                          : -1;
}

static gint64
get_attribute (const DsNode *node, const char *name, gint64 fallback)
{
  const Onnx__AttributeProto *attribute = name != NULL ? ds_node_find_attribute (node, name) : NULL;

  return attribute != NULL ? attribute->i : fallback;
}

static void
look_up_ports (Search *search, const DsNode *node, const DsTensor *tensor)
{
  for (const Use *use = uses; use < uses + G_N_ELEMENTS (uses); use++)
    {
      const DsTensor *measured = ds_node_get_input_named (node, use->measured);

      if (ds_node_get_input_named (node, use->port) != tensor || measured == NULL)
        continue;
      if (use->kind == DS_MEANING_LENGTH && get_rank (search, tensor) > 1)
        offer (search, DS_MEANING_MASK, 0);
      else if (ds_node_has_trait (node, DS_TRAIT_INDEX_TUPLES))
        for (gint64 k = 0; k < get_dim (search, tensor, -1); k++)
          offer (search, use->kind, get_dim (search, measured, get_attribute (node, "batch_dims", 0) + k));
      else
        offer (search, use->kind,
               get_dim (search, measured,
                        get_attribute (node, use->axis_attribute, get_attribute (node, "axis", use->axis))));
    }
  if (ds_node_get_input_named (node, "indices") == tensor)
    offer (search, DS_MEANING_INDEX, get_scalar (search, ds_node_get_input_named (node, "depth")));
  if (ds_node_get_input_named (node, "mask") == tensor
      || ds_node_get_input_named (node, "condition") == tensor)
    offer (search, DS_MEANING_MASK, 0);
}

/* The runtime trusts these, and reads past its buffers if they are wrong. */
static void
look_up_totals (Search *search, const DsNode *node, const DsTensor *tensor)
{
  gint64 past = MAX (get_dim (search, ds_node_get_input_named (node, "past_key"), 2), 0);
  gint64 total = past + get_dim (search, ds_node_get_input_named (node, "query"), 1);

  if (ds_node_get_input_named (node, "seqlens_k") == tensor)
    offer (search, DS_MEANING_EXACT, total - 1);
  if (ds_node_get_input_named (node, "total_sequence_length") == tensor)
    offer (search, DS_MEANING_EXACT, total);
  if (ds_node_get_input_named (node, "past_sequence_length") == tensor
      || ds_node_get_input_named (node, "write_indices") == tensor)
    offer (search, DS_MEANING_EXACT, 0);
}

static void
look_at_arithmetic (Search *search, const DsNode *node, guint index)
{
  const DsTensor *beside = node->n_inputs == 2 ? node->inputs[1 - index] : NULL;
  const DsValue *value = get_value (search, beside);
  gboolean is_real = ds_elem_is_float (get_value (search, search->input)->elem);

  if (ds_node_has_trait (node, index == 0 ? DS_TRAIT_FIRST_POSITIVE : DS_TRAIT_DIVIDES))
    offer (search, DS_MEANING_POSITIVE, 0);
  if (is_real)
    return;

  /* A switch, such as a sampling rate, and a length that positions are compared with. */
  if (ds_node_has_trait (node, DS_TRAIT_EQUATES)
      && ds_shape_count_items (get_value (search, search->input)->shape) == 1)
    offer (search, DS_MEANING_EXACT, get_scalar (search, beside));
  if (ds_node_has_trait (node, DS_TRAIT_ORDERS) && value->extremes != NULL)
    offer (search, DS_MEANING_LENGTH, evaluate (search, ds_add (value->extremes->most, ds_int (1))));
  if (ds_node_has_trait (node, DS_TRAIT_CONVERTS) && get_attribute (node, "to", 0) == DS_ELEM_BOOL)
    offer (search, DS_MEANING_MASK, 0);
}

static void
follow (Search *search, const DsTensor *tensor, guint n_steps)
{
  if (tensor == NULL || n_steps > MOST_STEPS || !g_hash_table_add (search->seen, (gpointer) tensor))
    return;
  for (guint i = 0; i < tensor->n_consumers; i++)
    for (guint k = 0; k < tensor->consumers[i]->n_inputs; k++)
      {
        const DsNode *node = tensor->consumers[i];
        gboolean moves = ds_node_get_family (node) == DS_FAMILY_SHAPE
                         || ds_node_has_trait (node, DS_TRAIT_CONVERTS | DS_TRAIT_COPIES);

        if (node->inputs[k] != tensor || ds_node_has_trait (node, DS_TRAIT_READS_SHAPE))
          continue;
        look_up_ports (search, node, tensor);
        look_up_totals (search, node, tensor);
        look_at_arithmetic (search, node, k);
        for (guint j = 0;
             j < node->n_outputs && moves && (k == 0 || ds_node_has_trait (node, DS_TRAIT_JOINS)); j++)
          follow (search, node->outputs[j], n_steps + 1);
        if (node->n_subgraphs == 1 && k < node->subgraphs[0]->n_inputs
            && (k > 1 || !ds_node_has_trait (node, DS_TRAIT_LOOPS)))
          follow (search, node->subgraphs[0]->inputs[k], n_steps + 1);
      }
}

/* The longest open axis of the other inputs, which is what a length most likely counts. */
static gint64
find_longest_axis (const Search *search)
{
  const DsGraph *graph = search->subject->model->graphs[0];
  gint64 longest = -1;

  for (guint i = 0; i < graph->n_inputs; i++)
    for (int axis = 1; axis < get_rank (search, graph->inputs[i]); axis++)
      if (ds_subject_find_symbol (search->subject, graph->inputs[i], axis) != NULL)
        longest = MAX (longest, get_dim (search, graph->inputs[i], axis));
  return longest >= 0 ? longest : LONGEST_GUESS;
}

static gboolean
is_added (const DsTensor *input)
{
  for (guint i = 0; i < input->n_consumers; i++)
    if (!ds_node_has_trait (input->consumers[i], DS_TRAIT_ADDS)
        && ds_node_get_input_named (input->consumers[i], "attn_mask") != input)
      return FALSE;
  return TRUE;
}

/* Arithmetic on a mask or a length looks like any other, so there the input's name must tell. */
static void
look_at_name (Search *search)
{
  const DsTensor *input = search->input;
  DsElem elem = get_value (search, input)->elem;

  if (g_regex_match_simple ("mask", input->name, G_REGEX_CASELESS, 0) || elem == DS_ELEM_BOOL)
    offer (search, ds_elem_is_float (elem) && is_added (input) ? DS_MEANING_PENALTY : DS_MEANING_MASK, 0);
  else if (search->meaning.kind == DS_MEANING_NONE && ds_elem_is_integer (elem)
           && get_rank (search, input) <= 1
           && g_regex_match_simple ("len(gth)?s?(_|$)", input->name, G_REGEX_CASELESS, 0))
    offer (search, DS_MEANING_LENGTH, find_longest_axis (search));
}

DsMeaning
ds_subject_find_meaning (const DsSubject *subject, const DsTensor *input, const DsSizes *sizes)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  Search search = { subject, sizes, input, seen };

  ds_analysis_lock (subject->analysis);
  follow (&search, input, 0);
  look_at_name (&search);
  ds_analysis_unlock (subject->analysis);
  if (search.meaning.kind == DS_MEANING_MASK && ds_subject_find_counted_attention (subject) != NULL)
    return (DsMeaning){ DS_MEANING_EXACT, 1 };
  return search.meaning;
}

const DsNode *
ds_subject_find_counted_attention (const DsSubject *subject)
{
  for (guint i = 0; i < subject->model->n_nodes; i++)
    if (*subject->model->nodes[i]->domain != '\0'
        && ds_node_get_input_named (subject->model->nodes[i], "total_sequence_length") != NULL)
      return subject->model->nodes[i];
  return NULL;
}
