/* Corrects a Reshape's target by following the elements.
 *
 * A Reshape keeps its elements in order. Multiply the old sizes from the outside in, and each factor of the
 * input and each axis of the output covers a stretch between two such running products. A live factor belongs
 * to the axis whose stretch holds its own. One that was 1 covers only a point, where several axes may meet:
 * that is a question, and a wrong answer is found out by the guard. */
#include "rewrite/dynamic/trial.h"

typedef struct
{
  DsTrial *trial;
  DsVisit *visit;
  DsList target;
  int rank;
  DsExpr given[DS_MAX_RANK];      /* the target with its 0 resolved; DS_UNKNOWN for its -1 */
  DsExpr old[DS_MAX_RANK];        /* the output's dims as they were */
  DsExpr before[DS_MAX_RANK + 1]; /* their running products */
  DsExpr covered[DS_MAX_RANK];    /* how much of each old dim has its factors */
  DsFactors *layout;
  int cursor; /* no later factor lies in an axis before this one */
} Reshape;

static gboolean
divides (DsExpr a, DsExpr b)
{
  return !ds_is_unknown (ds_exact_quotient (b, a));
}

static gboolean
read_target (Reshape *reshape, DsShape input)
{
  gboolean zero_copies = ds_node_int (reshape->visit->node, "allowzero", 0) == 0;
  DsExpr rest = ds_int (1);
  int open_axis = -1;

  for (int axis = 0; axis < reshape->rank; axis++)
    {
      DsExpr item = ds_simplify (reshape->target.items[axis]);

      reshape->given[axis] = ds_is (item, 0) && zero_copies ? ds_shape_dim (input, axis) : item;
      reshape->old[axis] = ds_trial_old (reshape->trial, reshape->given[axis]);
      reshape->covered[axis] = ds_int (1);
      if (ds_is (item, -1))
        open_axis = axis;
      else
        rest = ds_mul (rest, reshape->old[axis]);
    }
  if (open_axis >= 0)
    {
      reshape->given[open_axis] = DS_UNKNOWN;
      reshape->old[open_axis] =
          ds_floordiv (ds_trial_old (reshape->trial, ds_shape_product (input, 0, input.rank)), rest);
    }
  reshape->before[0] = ds_int (1);
  for (int axis = 0; axis < reshape->rank; axis++)
    reshape->before[axis + 1] = ds_mul (reshape->before[axis], reshape->old[axis]);
  return !ds_is_unknown (reshape->before[reshape->rank]);
}

static void
append_factor (Reshape *reshape, int axis, DsExpr factor, DsExpr old_factor)
{
  DsFactors *factors = &reshape->layout[axis];

  if (ds_is (factor, 1))
    return;

  DsExpr *grown = ds_arena_array (reshape->trial->arena, DsExpr, factors->count + 1);

  for (int i = 0; i < factors->count; i++)
    grown[i] = factors->factors[i];
  grown[factors->count] = factor;
  *factors = (DsFactors){ factors->count + 1, grown };
  reshape->covered[axis] = ds_mul (reshape->covered[axis], old_factor);
}

/* Fills `axis` with a fixed factor up to the running product `outer`, and then puts `factor` there. */
static gboolean
place (Reshape *reshape, int axis, DsExpr outer, DsExpr factor, DsExpr old_factor)
{
  DsExpr gap = ds_exact_quotient (outer, ds_mul (reshape->before[axis], reshape->covered[axis]));

  append_factor (reshape, axis, gap, gap);
  append_factor (reshape, axis, factor, old_factor);
  reshape->cursor = axis;
  return !ds_is_unknown (gap);
}

/* How likely the exporter meant `axis` for a factor that was 1; the lower, the likelier. */
static int
rate (Reshape *reshape, int axis, const DsFreed *freed, DsExpr outer, int input_axis)
{
  gboolean is_taken = reshape->layout[axis].count > 0;

  if (ds_freed_is_in (freed, reshape->target.items[axis]))
    return 0;
  if (ds_is (reshape->old[axis], 1) && !is_taken)
    return axis == input_axis ? 1 : 2;
  if (ds_is_unknown (reshape->given[axis]))
    return 3;

  /* An axis that was merged away, as around a Gemm, comes back. */
  gboolean is_merged =
      !ds_same (ds_visit_shape (reshape->visit, 0).dims[input_axis], ds_simplify (freed->symbol));

  if (is_merged && ds_same (reshape->before[axis + 1], outer)
      && ds_trial_has_seen (reshape->trial, ds_mul (reshape->old[axis], freed->symbol), freed->symbol))
    return 4;
  return ds_same (reshape->before[axis], outer) && axis < reshape->rank - 1 ? 5 : 6;
}

static gboolean
place_unit (Reshape *reshape, DsExpr factor, DsExpr outer, int input_axis)
{
  enum
  {
    SAME_AXIS = 1,
    WORST_UNIT_AXIS = 2,
    OPEN_AXIS = 3,
    WORST = 6,
  };
  DsFreed *freed = ds_trial_find_freed (reshape->trial, factor);
  int ratings[DS_MAX_RANK], options[DS_MAX_RANK];
  guint count = 0;

  for (int axis = reshape->cursor; axis < reshape->rank; axis++)
    ratings[axis] = divides (reshape->before[axis], outer) && divides (outer, reshape->before[axis + 1])
                        ? rate (reshape, axis, freed, outer, input_axis)
                        : -1;

  /* The model's own word beats a free axis of size 1, which beats a part of a larger axis. */
  for (int rating = 0; rating <= WORST; rating++)
    {
      for (int axis = reshape->cursor; axis < reshape->rank; axis++)
        if (ratings[axis] == rating)
          options[count++] = axis;
      if (count > 0 && (rating == 0 || rating == WORST_UNIT_AXIS))
        break;
    }

  if (count == 0)
    return FALSE;

  int axis = options[ds_trial_ask (reshape->trial, reshape->visit, factor, ds_int (options[0]), count)];

  /* The -1 may be meant instead of a 1 that is in a new place, or where a batch would be. */
  gboolean is_unsure = ratings[axis] == WORST_UNIT_AXIS || (ratings[axis] == SAME_AXIS && axis == 0);

  for (int other = reshape->cursor; other < reshape->rank && is_unsure && !freed->is_leading; other++)
    if (ratings[other] == OPEN_AXIS)
      ds_warn_of_guess (reshape->trial, reshape->visit, 1, 1, factor);
  return place (reshape, axis, outer, factor, ds_int (1));
}

static gboolean
has_one_symbol (DsExpr e)
{
  guint count;

  ds_symbols_in (e, &count);
  return count == 1;
}

/* A factor that spans several axes is cut into windows of a fixed size, and the first axis counts them. */
static gboolean
place_windows (Reshape *reshape, int axis, DsExpr factor, DsExpr old_factor, DsExpr outer)
{
  DsExpr old_count = ds_exact_quotient (reshape->before[axis + 1], outer);
  DsExpr window = ds_exact_quotient (old_factor, old_count);

  if (!ds_is_int (window) || !has_one_symbol (factor)
      || (ds_trial_find_freed (reshape->trial, factor)->is_leading && !divides (window, factor)))
    return FALSE;
  ds_trial_sight_part (reshape->trial, factor, window.constant);
  return place (reshape, axis, outer, ds_floordiv (factor, window), old_count);
}

static gboolean
place_factor (Reshape *reshape, DsExpr factor, DsExpr old_factor, DsExpr outer, int input_axis)
{
  if (ds_is (old_factor, 1))
    return place_unit (reshape, factor, outer, input_axis);
  for (int axis = reshape->cursor; axis < reshape->rank; axis++)
    {
      if (divides (reshape->before[axis + 1], outer))
        continue;
      if (divides (ds_mul (outer, old_factor), reshape->before[axis + 1]))
        return place (reshape, axis, outer, factor, old_factor);
      return place_windows (reshape, axis, factor, old_factor, outer);
    }
  return FALSE;
}

static gboolean
lay_out (Reshape *reshape, DsShape input)
{
  DsExpr outer = ds_int (1);

  for (int axis = 0; axis < input.rank; axis++)
    {
      DsFactors factors = ds_visit_factors (reshape->trial, reshape->visit, 0, axis);

      for (int i = 0; i < factors.count; i++)
        {
          DsExpr factor = ds_simplify (factors.factors[i]);
          DsExpr old_factor = ds_trial_old (reshape->trial, factor);

          if (ds_trial_is_live (reshape->trial, factor)
              && !place_factor (reshape, factor, old_factor, outer, axis))
            return FALSE;
          outer = ds_mul (outer, old_factor);
        }
    }
  for (int axis = 0; axis < reshape->rank; axis++)
    {
      DsExpr rest = ds_exact_quotient (reshape->old[axis], reshape->covered[axis]);

      if (ds_is_unknown (rest))
        return FALSE;
      append_factor (reshape, axis, rest, rest);
    }
  return TRUE;
}

static DsExpr
get_new_dim (const Reshape *reshape, int axis)
{
  DsFactors factors = reshape->layout[axis];

  return ds_factors_product (factors, 0, factors.count);
}

/* Whether the model computes, from its input's shape, a target that fits at every size. */
static gboolean
is_already_right (Reshape *reshape, DsShape input)
{
  DsShape target = { reshape->rank, (DsExpr *) reshape->target.items };
  DsShape given = { reshape->rank, reshape->given };

  return ds_trial_has_live_dim (reshape->trial, target)
         && ds_proves_equal (ds_shape_product (given, 0, given.rank),
                             ds_shape_product (input, 0, input.rank));
}

static gboolean
agrees_with_target (const Reshape *reshape)
{
  for (int axis = 0; axis < reshape->rank; axis++)
    if (!ds_proves_equal (get_new_dim (reshape, axis), reshape->given[axis]))
      return FALSE;
  return TRUE;
}

static void
correct_target (Reshape *reshape)
{
  for (int axis = 0; axis < reshape->rank; axis++)
    {
      DsExpr size = get_new_dim (reshape, axis);

      if (!ds_is_unknown (reshape->given[axis])
          && !ds_trial_is_live (reshape->trial, reshape->target.items[axis])
          && !ds_proves_equal (size, reshape->given[axis]))
        ds_visit_set_item (reshape->trial, reshape->visit, 1, axis, size);
    }
}

static gboolean
has_lost_dim (DsShape shape)
{
  for (int axis = 0; axis < shape.rank; axis++)
    if ((ds_symbol_kinds (shape.dims[axis]) & DS_SYMBOL_LOST) != 0)
      return TRUE;
  return shape.rank < 0;
}

void
ds_steer_reshape (DsTrial *trial, DsVisit *visit)
{
  const DsNode *node = visit->node;
  DsShape input = ds_visit_shape (visit, 0);
  DsList target = ds_visit_items (visit, 1);

  if (!ds_trial_has_live_dim (trial, input))
    {
      if (node->n_inputs > 0 && node->inputs[0] != NULL && trial->tainted[node->inputs[0]->id]
          && has_lost_dim (input))
        ds_trial_fail (trial, node, _ ("the shape of its input is unknown"));
      return;
    }

  Reshape reshape = { trial, visit, target, target.length };

  if (target.length < 0 || target.length > DS_MAX_RANK || !read_target (&reshape, input))
    {
      ds_trial_fail (trial, node, _ ("its target shape is unknown"));
      return;
    }
  reshape.layout = ds_arena_array (trial->arena, DsFactors, DS_MAX_RANK);

  gboolean is_laid_out = lay_out (&reshape, input);

  /* Where there are no elements, none can be followed. */
  for (int axis = 0; axis < input.rank && ds_is (reshape.before[reshape.rank], 0); axis++)
    if (!ds_trial_has_live_dim (trial, (DsShape){ reshape.rank, reshape.given }))
      ds_warn_of_kept (trial, visit, 1, input.dims[axis]);
  if (is_already_right (&reshape, input))
    is_laid_out = is_laid_out && agrees_with_target (&reshape);
  else if (is_laid_out)
    correct_target (&reshape);
  else
    ds_trial_fail (trial, node, _ ("the axis is spread over its target shape in no one clear way"));
  visit->reshaped = is_laid_out ? reshape.layout : NULL;
}
