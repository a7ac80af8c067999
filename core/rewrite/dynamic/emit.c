/* Adds the nodes that compute a trial's sizes: Shape and Gather on a tensor that has one, and arithmetic. */
#include "rewrite/dynamic/emit.h"

enum
{
  MOST_FACTORS = 4,
};

typedef struct
{
  DsExpr size;
  const DsTensor *tensor; /* int64[1] */
} Emitted;

void
ds_emitter_init (DsEmitter *emitter, DsTrial *trial)
{
  *emitter =
      (DsEmitter){ trial, ds_rebuild_new (trial->plan->model), g_array_new (FALSE, FALSE, sizeof (Emitted)) };
}

void
ds_emitter_clear (DsEmitter *emitter)
{
  ds_rebuild_free (emitter->rebuild);
  g_array_unref (emitter->emitted);
}

const DsTensor *
ds_emit_node (DsEmitter *emitter, const char *op, guint n_inputs, const DsTensor *const *inputs)
{
  for (guint i = 0; i < n_inputs; i++)
    if (inputs[i] == NULL)
      return NULL;
  return ds_rebuild_add_node (emitter->rebuild, emitter->visit->node, op, n_inputs, inputs);
}

const DsTensor *
ds_emit_unary (DsEmitter *emitter, const char *op, const DsTensor *input)
{
  return ds_emit_node (emitter, op, 1, &input);
}

const DsTensor *
ds_emit_binary (DsEmitter *emitter, const char *op, const DsTensor *a, const DsTensor *b)
{
  return ds_emit_node (emitter, op, 2, (const DsTensor *[]){ a, b });
}

static const DsTensor *
with_attribute (DsEmitter *emitter, const DsTensor *output, const char *name, gint64 value)
{
  if (output != NULL)
    ds_build_set_int (ds_rebuild_arena (emitter->rebuild),
                      ds_rebuild_edit_node (emitter->rebuild, output->producer), name, value);
  return output;
}

const DsTensor *
ds_emit_numbers (DsEmitter *emitter, DsElem elem, int rank, DsList numbers)
{
  DsArena *arena = ds_rebuild_arena (emitter->rebuild);
  DsNumber *items = ds_arena_array (arena, DsNumber, numbers.length);

  for (int i = 0; i < numbers.length; i++)
    if (ds_elem_is_float (elem))
      items[i].real = (double) numbers.items[i].constant;
    else
      items[i].integer = numbers.items[i].constant;
  return ds_rebuild_add_constant (
      emitter->rebuild, emitter->visit->node,
      ds_build_tensor (arena, NULL, elem, rank, &(gint64){ numbers.length }, items));
}

static const DsTensor *
emit_number (DsEmitter *emitter, gint64 number)
{
  return ds_emit_numbers (emitter, DS_ELEM_INT64, 1, (DsList){ 1, (DsExpr[]){ ds_int (number) } });
}

const DsTensor *
ds_emit_place (DsEmitter *emitter, const DsTensor *tensor, int axis, gint64 place)
{
  return with_attribute (emitter, ds_emit_binary (emitter, "Gather", tensor, emit_number (emitter, place)),
                         "axis", axis);
}

const DsTensor *
ds_emit_concat (DsEmitter *emitter, int axis, guint n_inputs, const DsTensor *const *inputs)
{
  return with_attribute (emitter, ds_emit_node (emitter, "Concat", n_inputs, inputs), "axis", axis);
}

const DsTensor *
ds_emit_cast (DsEmitter *emitter, const DsTensor *tensor, DsElem elem)
{
  return elem == DS_ELEM_INT64
             ? tensor
             : with_attribute (emitter, ds_emit_unary (emitter, "Cast", tensor), "to", elem);
}

/* Whether the witness is computed before the node, and has the size on every pass of a loop around it. */
static gboolean
is_in_reach (DsEmitter *emitter, const DsSighting *sighting)
{
  const DsTensor *witness = sighting->witness;
  const DsVisit *visit = emitter->visit;

  if (witness == NULL || sighting->step >= visit->step
      || !ds_graph_encloses (witness->graph, visit->node->graph))
    return FALSE;
  return (witness->producer == NULL || emitter->trial->visits[witness->producer->id].step < visit->step)
         && ds_proves_equal (ds_shape_dim (ds_trial_value (emitter->trial, witness)->shape, sighting->axis),
                             sighting->size);
}

static const DsTensor *emit_size (DsEmitter *emitter, DsExpr size, int depth);

static const DsTensor *
emit_sighted (DsEmitter *emitter, DsExpr size, int depth)
{
  const GArray *sightings = emitter->trial->sightings;
  const DsTensor *tensor = NULL;

  for (guint i = 0; i < sightings->len && tensor == NULL; i++)
    {
      const DsSighting *sighting = &g_array_index (sightings, DsSighting, i);

      if (!ds_same (ds_simplify (sighting->size), size))
        continue;
      if (is_in_reach (emitter, sighting))
        tensor =
            ds_emit_place (emitter, ds_emit_unary (emitter, "Shape", sighting->witness), 0, sighting->axis);
      else if (sighting->witness == NULL)
        tensor = ds_emit_binary (emitter, "Div", emit_size (emitter, sighting->whole, depth + 1),
                                 emit_number (emitter, sighting->divisor));
    }
  return tensor;
}

static gboolean
was_seen (DsEmitter *emitter, DsExpr size)
{
  const GArray *sightings = emitter->trial->sightings;

  for (guint i = 0; i < sightings->len; i++)
    if (ds_same (ds_simplify (g_array_index (sightings, DsSighting, i).size), size))
      return TRUE;
  return FALSE;
}

/* As a size that was seen, plus a number or another such size, or times any size. */
static const DsTensor *
emit_compound (DsEmitter *emitter, DsExpr size, int depth)
{
  const GArray *sightings = emitter->trial->sightings;
  const DsTensor *tensor = NULL;

  for (guint i = 0; i < sightings->len && tensor == NULL; i++)
    {
      const DsSighting *sighting = &g_array_index (sightings, DsSighting, i);
      DsExpr part = ds_simplify (sighting->size);

      if (ds_is_int (part) || ds_same (part, size)
          || (sighting->witness != NULL && !is_in_reach (emitter, sighting)))
        continue;

      gboolean is_sum = ds_is_int (ds_sub (size, part)) || was_seen (emitter, ds_sub (size, part));
      DsExpr rest = is_sum ? ds_sub (size, part) : ds_exact_quotient (size, part);

      if (!ds_is_unknown (rest))
        tensor = ds_emit_binary (emitter, is_sum ? "Add" : "Mul", emit_size (emitter, part, depth + 1),
                                 emit_size (emitter, rest, depth + 1));
    }
  if (tensor == NULL && size.constant != 0)
    tensor = ds_emit_binary (emitter, "Add", emit_size (emitter, (DsExpr){ 0, size.terms }, depth + 1),
                             emit_number (emitter, size.constant));
  return tensor;
}

/* Nodes of attempts that fail stay unused, and so are not written. */
static const DsTensor *
emit_size (DsEmitter *emitter, DsExpr size, int depth)
{
  Emitted made = { ds_simplify (size) };

  if (ds_is_int (made.size))
    return emit_number (emitter, made.size.constant);
  for (guint i = 0; i < emitter->emitted->len; i++)
    {
      const Emitted *old = &g_array_index (emitter->emitted, Emitted, i);

      if (ds_same (old->size, made.size)
          && ds_graph_encloses (old->tensor->graph, emitter->visit->node->graph))
        return old->tensor;
    }
  if (depth > MOST_FACTORS)
    return NULL;
  made.tensor = emit_sighted (emitter, made.size, depth);
  if (made.tensor == NULL)
    made.tensor = emit_compound (emitter, made.size, depth);
  if (made.tensor != NULL)
    g_array_append_val (emitter->emitted, made);
  return made.tensor;
}

static const DsTensor *
emit_item (DsEmitter *emitter, DsElem elem, DsExpr size)
{
  const DsTensor *tensor = emit_size (emitter, size, 0);

  if (tensor == NULL)
    ds_trial_fail_to_compute (emitter->trial, emitter->visit->node, ds_print (emitter->trial->algebra, size));
  return ds_emit_cast (emitter, tensor, elem);
}

const DsTensor *
ds_emit_sizes (DsEmitter *emitter, DsElem elem, int rank, DsList sizes, const DsTensor *old)
{
  g_autoptr (GPtrArray) pieces = g_ptr_array_new ();

  if (ds_list_is_ints (sizes))
    return ds_emit_numbers (emitter, elem, rank, sizes);
  for (int i = 0; i < sizes.length;)
    {
      DsList numbers = { 0, sizes.items + i };
      const DsTensor *piece;

      while (i + numbers.length < sizes.length && ds_is_int (numbers.items[numbers.length]))
        numbers.length++;
      if (numbers.length > 0)
        piece = ds_emit_numbers (emitter, elem, 1, numbers);
      else if (ds_is_unknown (sizes.items[i]))
        piece = ds_emit_place (emitter, old, 0, i);
      else
        piece = emit_item (emitter, elem, sizes.items[i]);
      g_ptr_array_add (pieces, (gpointer) piece);
      i += MAX (numbers.length, 1);
    }

  const DsTensor *const *inputs = (const DsTensor *const *) pieces->pdata;

  if (pieces->len > 1)
    return ds_emit_concat (emitter, 0, pieces->len, inputs);
  if (rank > 0)
    return inputs[0];
  return ds_emit_binary (emitter, "Reshape", inputs[0],
                         ds_emit_numbers (emitter, DS_ELEM_INT64, 1, (DsList){ 0 }));
}
