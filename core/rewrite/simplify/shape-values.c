/* Computes each distinct shape value once, from the first tensors that hold its sizes. */
#include "rewrite/simplify/constants.h"

enum
{
  LONGEST_BUILT = 2 * DS_MAX_RANK, /* the pads of the largest rank */
};

/* Where a size first appears. */
typedef struct
{
  const DsTensor *tensor;
  gboolean is_dim; /* or else an element */
} Holder;

struct DsShapeValues
{
  GHashTable *holders; /* DsExpr -> Holder */
  GHashTable *tensors; /* DsValue, with all its items -> the first tensor that has it */
};

typedef struct
{
  DsRound *round;
  const DsNode *user;
  guint n_added; /* nodes */
} Builder;

static guint
hash_contents (gconstpointer key)
{
  const DsValue *value = key;
  guint hash = value->elem + DS_N_ELEMS * value->shape.rank;

  for (int i = ds_shape_count_items (value->shape); i-- > 0;)
    hash = hash * 31 + ds_size_hash (&value->items[i]);
  return hash;
}

static gboolean
have_same_contents (gconstpointer one, gconstpointer other)
{
  const DsValue *a = one, *b = other;

  if (a->elem != b->elem || !ds_shapes_are_equal (a->shape, b->shape))
    return FALSE;
  for (int i = ds_shape_count_items (a->shape); i-- > 0;)
    if (!ds_same (a->items[i], b->items[i]))
      return FALSE;
  return TRUE;
}

DsShapeValues *
ds_shape_values_new (void)
{
  DsShapeValues *sizes = g_new (DsShapeValues, 1);

  sizes->holders = g_hash_table_new (ds_size_hash, ds_size_equal);
  sizes->tensors = g_hash_table_new (hash_contents, have_same_contents);
  return sizes;
}

void
ds_shape_values_free (DsShapeValues *sizes)
{
  g_hash_table_unref (sizes->holders);
  g_hash_table_unref (sizes->tensors);
  g_free (sizes);
}

static gboolean
is_list_of_sizes (const DsValue *value)
{
  return ds_value_is_spelled_out (value) && value->elem == DS_ELEM_INT64 && value->shape.rank <= 1;
}

static void
note_holder (DsRound *round, const DsExpr *size, Holder holder)
{
  if (ds_is_int (*size) || ds_is_unknown (*size)
      || g_hash_table_contains (round->shape_values->holders, size))
    return;
  ds_round_remember (round, round->shape_values->holders, size,
                     ds_arena_copy (round->arena, &holder, sizeof holder));
  ds_round_notes (round, holder.tensor)->is_holder = TRUE;
}

static void
note_contents (DsRound *round, const DsValue *value, const DsTensor *tensor)
{
  if (!g_hash_table_contains (round->shape_values->tensors, value))
    ds_round_remember (round, round->shape_values->tensors, value, tensor);
}

void
ds_note_sizes (DsRound *round, const DsTensor *tensor)
{
  if (ds_round_notes (round, tensor)->constant != NULL)
    return;

  const DsValue *value = ds_round_value (round, tensor);

  for (int i = 0; value->kind == DS_KIND_TENSOR && ds_elem_is_plain (value->elem) && i < value->shape.rank;
       i++)
    note_holder (round, &value->shape.dims[i], (Holder){ tensor, TRUE });
  if (!ds_value_is_spelled_out (value))
    return;
  note_contents (round, value, tensor);
  for (int i = 0; is_list_of_sizes (value) && i < ds_shape_count_items (value->shape); i++)
    note_holder (round, &value->items[i], (Holder){ tensor, FALSE });
}

/* Building. */

static const DsValue *
make_value (DsRound *round, int rank, DsList list)
{
  DsExpr length = ds_int (list.length);
  DsValue value = { DS_KIND_TENSOR,
                    DS_ELEM_INT64,
                    { rank, ds_arena_copy (round->arena, &length, sizeof length) },
                    ds_arena_copy (round->arena, list.items, list.length * sizeof (DsExpr)) };

  return ds_arena_copy (round->arena, &value, sizeof value);
}

static gboolean
is_user (const Builder *builder, const char *op, guint n_inputs, const DsTensor *const *inputs)
{
  if (!ds_node_is (builder->user, op) || builder->user->n_inputs != n_inputs)
    return FALSE;
  for (guint i = 0; i < n_inputs; i++)
    if (ds_round_input (builder->round, builder->user, i) != inputs[i])
      return FALSE;
  return TRUE;
}

static const DsTensor *
add_node (Builder *builder, const DsValue *value, const char *op, guint n_inputs,
          const DsTensor *const *inputs)
{
  DsRound *round = builder->round;

  if (value == ds_round_value (round, builder->user->outputs[0]) && is_user (builder, op, n_inputs, inputs))
    return builder->user->outputs[0];

  const DsTensor *tensor = ds_rebuild_add_node (round->rebuild, builder->user, op, n_inputs, inputs);

  if (g_str_equal (op, "Concat"))
    ds_build_set_int (ds_rebuild_arena (round->rebuild),
                      ds_rebuild_edit_node (round->rebuild, tensor->producer), "axis", 0);
  builder->n_added++;
  ds_round_notes (round, tensor)->value = value;
  note_contents (round, value, tensor);
  return tensor;
}

/* The sizes that a holder has, as its dims or its elements. */
static DsList
list_held (DsRound *round, const Holder *holder)
{
  const DsValue *value = ds_round_value (round, holder->tensor);

  return holder->is_dim ? (DsList){ value->shape.rank, value->shape.dims }
                        : (DsList){ ds_shape_count_items (value->shape), value->items };
}

static int
find_in_list (DsList list, DsExpr size)
{
  for (int i = 0; i < list.length; i++)
    if (ds_same (list.items[i], size))
      return i;
  return -1;
}

/* Measuring a holder serves all its dims, so it is not counted against any one value. */
static const DsTensor *
measure (Builder *builder, const Holder *holder, const DsValue *wanted)
{
  const DsValue *shape = make_value (builder->round, 1, list_held (builder->round, holder));
  const DsTensor *tensor = g_hash_table_lookup (builder->round->shape_values->tensors, shape);
  gboolean is_wanted = have_same_contents (shape, wanted);

  if (tensor != NULL)
    return tensor;
  tensor = add_node (builder, is_wanted ? wanted : shape, "Shape", 1, &holder->tensor);
  builder->n_added -= !is_wanted;
  return tensor;
}

static const DsTensor *
unsqueeze (Builder *builder, const DsTensor *scalar, const DsValue *value)
{
  if (ds_node_is (builder->user, "Unsqueeze") && ds_round_input (builder->round, builder->user, 0) == scalar)
    return builder->user->outputs[0];

  const DsTensor *list = add_node (builder, value, "Unsqueeze", 1, &scalar);

  ds_rebuild_set_list (builder->round->rebuild, list->producer, "axes", 1, 1, &(gint64){ 0 });
  return list;
}

/* `holder` has all the sizes of `value`, which is one size if the holder is a scalar. */
static const DsTensor *
pick (Builder *builder, const Holder *holder, const DsValue *value)
{
  DsRound *round = builder->round;
  const DsTensor *source = holder->is_dim ? measure (builder, holder, value) : holder->tensor;
  int count = ds_shape_count_items (value->shape);
  gint64 indices[LONGEST_BUILT];

  if (have_same_contents (ds_round_value (round, source), value))
    return source;
  if (ds_round_shape (round, source).rank == 0)
    return unsqueeze (builder, source, value);
  for (int i = 0; i < count; i++)
    indices[i] = find_in_list (list_held (round, holder), value->items[i]);
  return add_node (
      builder, value, "Gather",
      DS_TENSORS (source, ds_add_ints (round, builder->user, value->shape.rank, count, indices)));
}

/* How many sizes from the start of `list` one tensor can give: a constant if `holder` is NULL. */
static int
measure_run (DsRound *round, DsList list, const Holder *holder)
{
  int length = 1;

  if (holder != NULL && ds_round_shape (round, holder->tensor).rank == 0)
    return length;
  while (length < list.length
         && (holder == NULL ? ds_is_int (list.items[length])
                            : find_in_list (list_held (round, holder), list.items[length]) >= 0))
    length++;
  return length;
}

static const DsTensor *
build_run (Builder *builder, const Holder *holder, const DsValue *value)
{
  const DsTensor *known = g_hash_table_lookup (builder->round->shape_values->tensors, value);
  int count = ds_shape_count_items (value->shape);
  gint64 numbers[LONGEST_BUILT];

  if (holder != NULL)
    return known != NULL ? known : pick (builder, holder, value);
  for (int i = 0; i < count; i++)
    numbers[i] = value->items[i].constant;
  return ds_add_ints (builder->round, builder->user, value->shape.rank, count, numbers);
}

/* NULL if some size has no holder yet. */
static const DsTensor *
build (Builder *builder, const DsValue *value)
{
  DsRound *round = builder->round;
  int count = ds_shape_count_items (value->shape);
  const DsTensor *runs[LONGEST_BUILT];
  guint n_runs = 0;

  for (int i = 0; i < count; i++)
    if (!ds_is_int (value->items[i])
        && !g_hash_table_contains (round->shape_values->holders, &value->items[i]))
      return NULL;
  for (int start = 0, length; start < count; start += length)
    {
      DsList rest = { count - start, value->items + start };
      const Holder *holder = g_hash_table_lookup (round->shape_values->holders, rest.items);

      length = rest.length = measure_run (round, rest, holder);
      if (length == count)
        return build_run (builder, holder, value);
      runs[n_runs++] = build_run (builder, holder, make_value (round, 1, rest));
    }
  return add_node (builder, value, "Concat", n_runs, runs);
}

const DsTensor *
ds_compute_size (DsRound *round, const DsNode *user, DsExpr size)
{
  Builder builder = { round, user };

  return ds_is_unknown (size) ? NULL : build (&builder, make_value (round, 0, (DsList){ 1, &size }));
}

const DsTensor *
ds_compute_sizes (DsRound *round, const DsNode *user, DsList sizes)
{
  Builder builder = { round, user };
  const DsValue *value = make_value (round, 1, sizes);
  const DsTensor *known = g_hash_table_lookup (round->shape_values->tensors, value);

  return known != NULL ? known : build (&builder, value);
}

/* The nodes that would go with `node`, itself included, counted up to `most`. */
static guint
count_dependent_nodes (DsRound *round, const DsNode *node, guint most)
{
  guint count = 1;

  for (guint i = 0; i < node->n_inputs && count < most; i++)
    {
      const DsTensor *input = ds_round_input (round, node, i);

      if (input != NULL && input == node->inputs[i] && input->producer != NULL
          && input->producer->n_outputs == 1 && input->n_consumers == 1 && !input->is_output
          && !ds_round_notes (round, input)->is_holder && ds_round_notes (round, input)->constant == NULL)
        count += count_dependent_nodes (round, input->producer, most - count);
    }
  return count;
}

/* One node for another is a step towards the holders, from which all equal values then come. */
static gboolean
rebuild_from_holders (DsRound *round, const DsNode *node, const DsValue *value)
{
  Builder builder = { round, node };
  guint mark = round->undo->len;
  const DsTensor *tensor = build (&builder, value);

  if ((builder.n_added <= 1 || builder.n_added < count_dependent_nodes (round, node, builder.n_added + 1))
      && ds_round_replace (round, node->outputs[0], tensor))
    return TRUE;
  ds_round_forget (round, mark);
  return FALSE;
}

gboolean
ds_share_sizes (DsRound *round, const DsNode *node)
{
  const DsValue *value = ds_round_value (round, node->outputs[0]);

  if (node->n_outputs != 1 || !ds_value_is_spelled_out (value)
      || ds_round_notes (round, node->outputs[0])->is_computable)
    return FALSE;

  const DsTensor *first = g_hash_table_lookup (round->shape_values->tensors, value);
  int count = ds_shape_count_items (value->shape);

  if (first != NULL)
    return ds_round_replace (round, node->outputs[0], first);

  /* Even a node that is then not used would inline a function. An output would need an Identity. */
  return is_list_of_sizes (value) && count > 0 && count <= LONGEST_BUILT && !node->graph->in_function
         && !ds_node_is (node, "Identity") && rebuild_from_holders (round, node, value);
}
