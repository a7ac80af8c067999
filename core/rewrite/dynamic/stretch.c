/* Adds the nodes that make a fixed axis of a tensor grow. */
#include "model/functions.h"
#include "rewrite/dynamic/emit.h"

enum
{
  FIRST_OPSET_WITH_EXPAND = 8,
  FIRST_OPSET_WITH_RANGE = 11,
};

static int
get_standard_opset (const DsModel *model)
{
  for (gsize i = 0; i < model->proto->n_opset_import; i++)
    {
      const Onnx__OperatorSetIdProto *import = model->proto->opset_import[i];

      if (*ds_domain_normalize (import->domain) == '\0')
        return (int) CLAMP (import->version, 0, G_MAXINT);
    }
  return 0;
}

/* NULL, with the trial failed, if the model is too old for the nodes that `tensor` needs. */
static const DsTensor *
need_range (DsEmitter *emitter, const DsPatch *patch, const DsTensor *tensor)
{
  const DsNode *node = emitter->visit->node;

  if (get_standard_opset (emitter->trial->plan->model) >= FIRST_OPSET_WITH_RANGE)
    return tensor;
  ds_trial_fail (emitter->trial, node, _ ("before opset 11, “%s” cannot be computed"),
                 node->inputs[patch->input]->name);
  return NULL;
}

/* A list with `size` on `axis`, and 1 on the others. */
static const DsTensor *
emit_on_axis (DsEmitter *emitter, int rank, int axis, DsExpr size)
{
  g_autofree DsExpr *items = g_new (DsExpr, rank);

  for (int i = 0; i < rank; i++)
    items[i] = i == axis ? size : ds_int (1);
  return ds_emit_sizes (emitter, DS_ELEM_INT64, 1, (DsList){ rank, items }, NULL);
}

static const DsTensor *
emit_scalar (DsEmitter *emitter, DsExpr size)
{
  return ds_emit_sizes (emitter, DS_ELEM_INT64, 0, (DsList){ 1, &size }, NULL);
}

/* Keeps only the patch's coordinate, or only the others. */
static const DsTensor *
emit_mask (DsEmitter *emitter, const DsPatch *patch, gboolean keeps_own)
{
  DsExpr items[DS_MAX_RANK];
  int count = (int) ds_shape_dim (patch->before->shape, -1).constant;

  for (int i = 0; i < count; i++)
    items[i] = ds_int ((i == patch->coordinate) == keeps_own);
  return ds_emit_numbers (emitter, DS_ELEM_INT64, 1, (DsList){ count, items });
}

/* 0, 1, 2 and so on. */
static const DsTensor *
emit_places (DsEmitter *emitter, DsExpr size)
{
  const DsTensor *bounds[] = { emit_scalar (emitter, ds_int (0)), emit_scalar (emitter, size),
                               emit_scalar (emitter, ds_int (1)) };

  return ds_emit_node (emitter, "Range", G_N_ELEMENTS (bounds), bounds);
}

static const DsTensor *
emit_reshape (DsEmitter *emitter, const DsTensor *tensor, DsShape shape)
{
  return ds_emit_binary (emitter, "Reshape", tensor,
                         ds_emit_sizes (emitter, DS_ELEM_INT64, 1, (DsList){ shape.rank, shape.dims }, NULL));
}

/* The constant's first element is the one on the diagonal, and its second the one above it. */
static const DsTensor *
emit_triangle (DsEmitter *emitter, const DsPatch *patch)
{
  DsShape shape = patch->after->shape;
  const DsTensor *elements =
      emit_reshape (emitter, need_range (emitter, patch, emitter->visit->node->inputs[patch->input]),
                    DS_SHAPE (ds_int (-1)));
  const DsTensor *rows = emit_reshape (emitter, emit_places (emitter, ds_shape_dim (shape, -2)),
                                       DS_SHAPE (ds_int (-1), ds_int (1)));
  const DsTensor *is_above =
      ds_emit_binary (emitter, "Less", rows, emit_places (emitter, ds_shape_dim (shape, -1)));
  const DsTensor *square =
      ds_emit_binary (emitter, "Gather", elements, ds_emit_cast (emitter, is_above, DS_ELEM_INT32));

  return ds_emit_binary (emitter, "Expand", square,
                         ds_emit_sizes (emitter, DS_ELEM_INT64, 1, (DsList){ shape.rank, shape.dims }, NULL));
}

/* `first`, plus `step` for each of `size` places along `axis`. */
static const DsTensor *
emit_count (DsEmitter *emitter, const DsPatch *patch, int rank, int axis, DsExpr size, const DsTensor *first,
            const DsTensor *step)
{
  const DsTensor *places = need_range (emitter, patch, emit_places (emitter, size));

  if (rank > 1)
    places = ds_emit_binary (emitter, "Reshape", places, emit_on_axis (emitter, rank, axis, ds_int (-1)));
  places = ds_emit_cast (emitter, places, patch->before->elem);
  return ds_emit_binary (emitter, "Add", first, ds_emit_binary (emitter, "Mul", places, step));
}

static const DsTensor *
emit_sample_indices (DsEmitter *emitter, const DsPatch *patch, const DsTensor *old)
{
  const DsTensor *first, *step;

  if (patch->kind == DS_CHANGE_INDEX)
    {
      first = ds_emit_binary (emitter, "Mul", old, emit_mask (emitter, patch, FALSE));
      step = emit_mask (emitter, patch, TRUE);
    }
  else
    {
      /* An index may count from the end, or hold its sample's offset already. */
      step = ds_emit_cast (emitter, emit_scalar (emitter, patch->stride), patch->before->elem);
      first = ds_emit_binary (emitter, "Mod", old, step);
    }
  return emit_count (emitter, patch, patch->before->shape.rank, patch->axis, patch->size, first, step);
}

/* `tensor` holds one part of the patch's axis, with an axis for each of its factors. */
static const DsTensor *
emit_factor (DsEmitter *emitter, const DsPatch *patch, int part, int factor, const DsTensor *tensor)
{
  const DsModel *model = emitter->trial->plan->model;
  DsSpan span = ds_span_of_factor (emitter->trial, patch->axis, patch->parts, part, factor);
  DsExpr size = patch->parts.parts[part].factors[factor];
  int rank = patch->before->shape.rank + patch->parts.parts[part].count - 1, axis = patch->axis + factor;
  const DsTensor *first = span.size == 1 ? tensor : ds_emit_place (emitter, tensor, axis, 0);

  if (span.size == 1 || ds_constant_repeats (model, emitter->visit->node->inputs[patch->input], span))
    return ds_emit_binary (emitter, get_standard_opset (model) >= FIRST_OPSET_WITH_EXPAND ? "Expand" : "Tile",
                           first, emit_on_axis (emitter, rank, axis, size));
  return emit_count (emitter, patch, rank, axis, size, first,
                     ds_emit_binary (emitter, "Sub", ds_emit_place (emitter, tensor, axis, 1), first));
}

/* Gives `tensor` the patched input's shape, with `sizes` in place of the patch's axis. */
static const DsTensor *
emit_with_sizes (DsEmitter *emitter, const DsPatch *patch, const DsTensor *tensor, DsShape sizes)
{
  DsShape shape = patch->before->shape;
  g_autoptr (GArray) dims = g_array_new (FALSE, FALSE, sizeof (DsExpr));

  g_array_append_vals (dims, shape.dims, patch->axis);
  g_array_append_vals (dims, sizes.dims, sizes.rank);
  g_array_append_vals (dims, shape.dims + patch->axis + 1, shape.rank - patch->axis - 1);
  return emit_reshape (emitter, tensor, (DsShape){ (int) dims->len, (DsExpr *) dims->data });
}

static const DsTensor *
emit_part (DsEmitter *emitter, const DsPatch *patch, int part, const DsTensor *tensor)
{
  DsFactors factors = patch->parts.parts[part];
  g_autofree DsExpr *old_sizes = g_new (DsExpr, factors.count);

  for (int i = 0; i < factors.count; i++)
    old_sizes[i] = ds_trial_old (emitter->trial, factors.factors[i]);
  if (factors.count > 1)
    tensor = emit_with_sizes (emitter, patch, tensor, (DsShape){ factors.count, old_sizes });
  for (int i = 0; i < factors.count; i++)
    if (ds_trial_is_live (emitter->trial, factors.factors[i]))
      tensor = emit_factor (emitter, patch, part, i, tensor);
  return factors.count > 1 ? emit_with_sizes (emitter, patch, tensor, DS_SHAPE (ds_int (-1))) : tensor;
}

static const DsTensor *
emit_parts (DsEmitter *emitter, const DsPatch *patch, const DsTensor *old)
{
  g_autofree const DsTensor **parts = g_new (const DsTensor *, patch->parts.count);

  for (int i = 0; i < patch->parts.count; i++)
    {
      const DsTensor *inputs[] = {
        need_range (emitter, patch, old),
        emit_on_axis (emitter, 1, 0, ds_trial_old (emitter->trial, ds_parts_sum (patch->parts, 0, i))),
        emit_on_axis (emitter, 1, 0, ds_trial_old (emitter->trial, ds_parts_sum (patch->parts, 0, i + 1))),
        emit_on_axis (emitter, 1, 0, ds_int (patch->axis)),
      };

      parts[i] =
          emit_part (emitter, patch, i, ds_emit_node (emitter, "Slice", G_N_ELEMENTS (inputs), inputs));
    }
  return ds_emit_concat (emitter, patch->axis, patch->parts.count, parts);
}

const DsTensor *
ds_emit_stretched (DsEmitter *emitter, const DsPatch *patch, const DsTensor *old)
{
  if (patch->kind == DS_CHANGE_REGROUP)
    return emit_reshape (emitter, old, patch->after->shape);
  if (patch->kind == DS_CHANGE_TRIANGLE)
    return emit_triangle (emitter, patch);
  if (patch->kind != DS_CHANGE_CONTINUE)
    return emit_sample_indices (emitter, patch, old);
  return patch->parts.count > 1 ? emit_parts (emitter, patch, old) : emit_part (emitter, patch, 0, old);
}
