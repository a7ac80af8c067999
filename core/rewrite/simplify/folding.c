/* Replaces what is computed from constants alone by its value, unless that would swell the file. */
#include "rewrite/simplify/constants.h"
#include "rewrite/simplify/kernels.h"

enum
{
  MOST_BYTES_AT_ONCE = 3 * DS_MAX_BLOCK_BYTES, /* read and computed for one constant */
  MOST_NODES_AT_ONCE = 256,
  LEAST_NARROW_WEIGHTS = 1024,
};

typedef struct
{
  gint64 bytes;
  guint nodes;
} Effort;

static const DsKernel *
find_kernel (const DsNode *node)
{
  const DsKernel *const tables[] = { ds_moving_kernels, ds_elementwise_kernels, ds_reducing_kernels,
                                     ds_resizing_kernels };

  for (gsize i = 0; i < G_N_ELEMENTS (tables) && *node->domain == '\0'; i++)
    for (const DsKernel *kernel = tables[i]; kernel->op != NULL; kernel++)
      if (g_str_equal (kernel->op, node->op))
        return kernel;
  return NULL;
}

DsList
ds_kernel_list (const DsKernelCall *call, const char *name, guint index)
{
  const DsBlock *block = ds_kernel_input (call, index);

  if (block == NULL)
    return ds_round_list (call->round, call->node, name, G_MAXUINT);

  int length = (int) MIN (block->count, 2 * DS_MAX_RANK);
  DsExpr *items = ds_arena_array (call->round->arena, DsExpr, length + 1);

  for (int i = 0; i < length; i++)
    items[i] = ds_int (ds_block_get (block, i).integer);
  return (DsList){ length, items };
}

static gboolean compute (DsRound *round, const DsTensor *tensor, DsBlock *block, Effort *effort);

static gboolean
load (DsRound *round, const DsTensor *tensor, DsBlock *block, Effort *effort)
{
  if (ds_round_notes (round, tensor)->constant == NULL)
    return compute (round, tensor, block, effort);
  if (!ds_read_constant (round, tensor, block))
    return FALSE;
  effort->bytes += ds_block_get_size (block);
  return effort->bytes <= MOST_BYTES_AT_ONCE;
}

/* Inputs that were too large to store are computed again, each time that they are needed. */
static gboolean
compute (DsRound *round, const DsTensor *tensor, DsBlock *block, Effort *effort)
{
  const DsNode *node = tensor->producer;
  const DsValue *value = ds_round_value (round, tensor);
  g_autofree DsBlock *inputs = g_new0 (DsBlock, node->n_inputs + 1);
  DsKernelCall call = { find_kernel (node), node, inputs, 0, block, round };
  gboolean is_done = ++effort->nodes <= MOST_NODES_AT_ONCE;

  for (guint i = 0; i < node->n_inputs && is_done; i++)
    is_done = node->inputs[i] == NULL || load (round, ds_round_input (round, node, i), &inputs[i], effort);
  while (node->outputs[call.index] != tensor)
    call.index++;
  is_done = is_done && ds_block_init_like (block, value->elem, value->shape)
            && (effort->bytes += ds_block_get_size (block)) <= MOST_BYTES_AT_ONCE && call.kernel->run (&call);
  for (guint i = 0; i < node->n_inputs; i++)
    ds_block_clear (&inputs[i]);
  return is_done;
}

static gboolean
has_constant_inputs (DsRound *round, const DsNode *node)
{
  for (guint i = 0; i < node->n_inputs; i++)
    {
      const DsTensor *input = ds_round_input (round, node, i);

      if (input != NULL && ds_round_notes (round, input)->constant == NULL
          && !ds_round_notes (round, input)->is_computable)
        return FALSE;
    }
  return node->n_inputs > 0;
}

/* -1 unless all are static. */
static gint64
count_output_bytes (DsRound *round, const DsNode *node)
{
  gint64 total = 0;

  for (guint i = 0; i < node->n_outputs; i++)
    {
      gint64 size =
          node->outputs[i] != NULL ? ds_analysis_get_byte_size (round->analysis, node->outputs[i]) : -1;

      if (size < 0 || size > DS_MAX_BLOCK_BYTES)
        return -1;
      total += size;
    }
  return total;
}

/* Weights that are stored in a narrow type are meant to stay so, however small each one is. */
static gboolean
widens_weights (DsRound *round, const DsNode *node, gint64 size)
{
  const DsTensor *input = node->inputs[0];

  if (!ds_node_is (node, "Cast") || input->role != DS_ROLE_CONSTANT)
    return FALSE;

  const DsValue *value = ds_round_value (round, input);
  gint64 stored = ds_analysis_get_byte_size (round->analysis, input);

  return size > stored && stored * 8 >= (gint64) LEAST_NARROW_WEIGHTS * ds_elem_bits (value->elem)
         && value->elem != DS_ELEM_BOOL;
}

gboolean
ds_store_outputs (DsRound *round, const DsNode *node)
{
  g_autofree DsBlock *blocks = g_new0 (DsBlock, node->n_outputs);
  gboolean is_done = TRUE;

  for (guint i = 0; i < node->n_outputs && is_done; i++)
    is_done = compute (round, node->outputs[i], &blocks[i], &(Effort){ 0 });
  for (guint i = 0; i < node->n_outputs; i++)
    {
      if (is_done)
        ds_store_block (round, node->outputs[i], &blocks[i]);
      ds_block_clear (&blocks[i]);
    }
  return is_done;
}

static gboolean
fold_by_computing (DsRound *round, const DsNode *node)
{
  gint64 size = find_kernel (node) != NULL ? count_output_bytes (round, node) : -1;
  gint64 freed = 0;

  if (size < 0 || size > DS_MAX_BLOCK_BYTES || widens_weights (round, node, size))
    return FALSE;
  for (guint i = 0; i < node->n_inputs && size - freed > DS_MAX_GROWTH / 2; i++)
    freed += ds_count_freed_bytes (round, node, i);
  if (size - freed <= DS_MAX_GROWTH)
    return ds_store_outputs (round, node);
  for (guint i = 0; i < node->n_outputs; i++)
    {
      ds_round_notes (round, node->outputs[i])->is_computable = TRUE;
      ds_round_notes (round, node->outputs[i])->freed_bytes = node->n_outputs == 1 ? freed : 0;
    }
  return FALSE;
}

/* Its shape is known only once it is computed. For a scalar, runtimes differ. */
static gboolean
fold_non_zero (DsRound *round, const DsNode *node)
{
  g_auto (DsBlock) data = { 0 };
  g_auto (DsBlock) places = { 0 };
  gint64 count = 0, column = 0;

  if (!ds_node_is (node, "NonZero") || !load (round, ds_round_input (round, node, 0), &data, &(Effort){ 0 })
      || data.rank == 0)
    return FALSE;
  for (gint64 i = 0; i < data.count; i++)
    count += ds_block_get_real (&data, i) != 0;
  if (count * data.rank > DS_MAX_GROWTH / (gint64) sizeof (gint64))
    return FALSE;
  ds_block_init (&places, DS_ELEM_INT64, 2, (gint64[]){ data.rank, count });
  for (gint64 i = 0; i < data.count; i++)
    if (ds_block_get_real (&data, i) != 0)
      {
        for (gint64 axis = data.rank, rest = i; axis-- > 0; rest /= data.dims[axis])
          ds_block_set (&places, axis * count + column, (DsNumber){ .integer = rest % data.dims[axis] });
        column++;
      }
  ds_store_block (round, node->outputs[0], &places);
  return TRUE;
}

static gboolean
has_only_numbers (const DsValue *value)
{
  double real;

  if (!ds_value_is_spelled_out (value) || !ds_elem_is_plain (value->elem))
    return FALSE;
  for (int i = ds_shape_count_items (value->shape); i-- > 0;)
    if (ds_elem_is_float (value->elem) ? !ds_to_double (value->items[i], &real)
                                       : !ds_is_int (value->items[i]))
      return FALSE;
  return TRUE;
}

/* What the analysis knows element by element, such as the static part of a shape. */
static gboolean
fold_by_inference (DsRound *round, const DsNode *node)
{
  gboolean is_folded = FALSE;

  for (guint i = 0; i < node->n_outputs; i++)
    {
      const DsValue *value = ds_round_value (round, node->outputs[i]);
      g_auto (DsBlock) block = { 0 };

      if (!ds_tensor_is_read (node->outputs[i]) || !has_only_numbers (value)
          || !ds_block_init_like (&block, value->elem, value->shape))
        continue;
      for (gint64 k = 0; k < block.count; k++)
        {
          DsNumber number = { .integer = value->items[k].constant };

          if (ds_elem_is_float (block.elem))
            ds_to_double (value->items[k], &number.real);
          ds_block_set (&block, k, number);
        }
      ds_store_block (round, node->outputs[i], &block);
      is_folded = TRUE;
    }
  return is_folded;
}

gboolean
ds_fold_constants (DsRound *round, const DsNode *node)
{
  /* An Identity may be all that gives an output the value of an initializer. */
  if (ds_node_get_family (node) == DS_FAMILY_QUANTIZATION || ds_node_is (node, "Identity"))
    return FALSE;
  return (has_constant_inputs (round, node)
          && (fold_by_computing (round, node) || fold_non_zero (round, node)))
         || fold_by_inference (round, node);
}
