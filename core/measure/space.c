/* The conditions on a model's input dims, and whether given sizes meet them. */
#include "measure/space.h"

#include "expr/turning.h"

G_DEFINE_BOXED_TYPE (DsSizeSpace, ds_size_space, ds_size_space_ref, ds_size_space_unref)

static void
add_dims (DsSizeSpace *space)
{
  const GPtrArray *symbols = space->analysis->symbols;

  for (guint i = 0; i < symbols->len; i++)
    {
      const DsSymbol *symbol = symbols->pdata[i];

      if (symbol->status <= DS_STATUS_SYMBOLIC)
        g_array_append_vals (space->dims,
                             &(DsInputDim){ symbol, ds_as_symbol (symbol->size), g_ptr_array_new () }, 1);
    }
  for (guint i = 0; i < space->dims->len; i++)
    {
      DsInputDim *dim = &g_array_index (space->dims, DsInputDim, i);

      g_hash_table_insert (space->dims_by_name, (gpointer) dim->symbol->name, dim);
      if (dim->number >= 0)
        space->dims_by_number[dim->number] = dim;
    }
}

/* What a subgraph assumes matters only on the runs that enter it. */
static void
add_constraints (DsSizeSpace *space, const GPtrArray *conditions, gboolean is_assumed)
{
  for (guint i = 0; i < conditions->len; i++)
    {
      const DsCondition *condition = conditions->pdata[i];
      g_autoptr (GArray) parts = g_array_new (FALSE, FALSE, sizeof (DsExpr));

      if (ds_is_unknown (condition->condition)
          || (is_assumed && condition->node && condition->node->graph->owner))
        continue;
      ds_split_conjunction (condition->condition, parts);
      for (guint k = 0; k < parts->len; k++)
        {
          DsConstraint constraint = { g_array_index (parts, DsExpr, k), condition, is_assumed };

          if (ds_symbol_kinds (constraint.part) == DS_SYMBOL_INPUT)
            g_array_append_val (space->constraints, constraint);
        }
    }
}

static void
index_constraints (DsSizeSpace *space)
{
  for (guint i = 0; i < space->constraints->len; i++)
    {
      DsConstraint *constraint = &g_array_index (space->constraints, DsConstraint, i);
      guint count = 0;
      const guint *numbers = ds_symbols_in (constraint->part, &count);

      for (guint k = 0; k < count; k++)
        if (space->dims_by_number[numbers[k]])
          g_ptr_array_add (space->dims_by_number[numbers[k]]->constraints, constraint);
    }
}

DsSizeSpace *
ds_size_space_new (DsAnalysis *analysis)
{
  DsSizeSpace *space;

  g_return_val_if_fail (analysis != NULL, NULL);
  space = g_new0 (DsSizeSpace, 1);
  g_atomic_ref_count_init (&space->refs);
  space->analysis = ds_analysis_ref (analysis);
  space->constraints = g_array_new (FALSE, FALSE, sizeof (DsConstraint));
  space->dims = g_array_new (FALSE, FALSE, sizeof (DsInputDim));
  space->dims_by_name = g_hash_table_new (g_str_hash, g_str_equal);
  space->n_numbers = ds_algebra_count_symbols (ds_analysis_lock (analysis));
  space->dims_by_number = g_new0 (DsInputDim *, space->n_numbers + 1);
  add_dims (space);
  add_constraints (space, analysis->requirements, FALSE);
  add_constraints (space, analysis->assumptions, TRUE);
  index_constraints (space);
  ds_analysis_unlock (analysis);
  return space;
}

static gboolean
has_pins (const DsAnalysis *analysis)
{
  for (guint i = 0; i < analysis->symbols->len; i++)
    if (ds_symbol_get_status (analysis->symbols->pdata[i]) == DS_STATUS_STATIC)
      return TRUE;
  return FALSE;
}

DsSizeSpace *
ds_size_space_new_unpinned (DsAnalysis *analysis, GCancellable *cancellable)
{
  g_autoptr (DsAnalysis) loose = NULL;
  DsPremises *premises;
  DsSizeSpace *space;

  g_return_val_if_fail (analysis != NULL, NULL);
  if (!has_pins (analysis))
    return ds_size_space_new (analysis);
  premises = ds_premises_loosen (analysis->premises);
  for (guint i = 0; i < analysis->premises->assumptions->len; i++)
    g_ptr_array_add (premises->assumptions, g_strdup (analysis->premises->assumptions->pdata[i]));
  loose = ds_infer_conditions (analysis->model, premises, cancellable);
  if (!loose)
    return g_cancellable_is_cancelled (cancellable) ? NULL : ds_size_space_new (analysis);
  space = ds_size_space_new (loose);
  space->pinned = ds_analysis_ref (analysis);
  return space;
}

DsSizeSpace *
ds_size_space_ref (DsSizeSpace *space)
{
  g_return_val_if_fail (space != NULL, NULL);
  g_atomic_ref_count_inc (&space->refs);
  return space;
}

void
ds_size_space_unref (DsSizeSpace *space)
{
  g_return_if_fail (space != NULL);
  if (!g_atomic_ref_count_dec (&space->refs))
    return;
  for (guint i = 0; i < space->dims->len; i++)
    g_ptr_array_unref (g_array_index (space->dims, DsInputDim, i).constraints);
  g_free (space->dims_by_number);
  g_hash_table_unref (space->dims_by_name);
  g_array_unref (space->dims);
  g_array_unref (space->constraints);
  ds_analysis_unref (space->analysis);
  g_clear_pointer (&space->pinned, ds_analysis_unref);
  g_free (space);
}

gint64 *
ds_point_new (const DsSizeSpace *space, const DsSizes *sizes)
{
  gint64 *point = g_new0 (gint64, space->n_numbers + 1);

  for (guint number = 0; number < space->n_numbers; number++)
    {
      const DsInputDim *dim = space->dims_by_number[number];

      point[number] = dim && sizes ? ds_sizes_get (sizes, dim->symbol->name) : -1;
    }
  return point;
}

void
ds_point_store (const DsSizeSpace *space, const gint64 *point, DsSizes *sizes)
{
  for (guint i = 0; i < space->dims->len; i++)
    {
      const DsInputDim *dim = &g_array_index (space->dims, DsInputDim, i);

      ds_sizes_set (sizes, dim->symbol->name, dim->number < 0 ? dim->symbol->least : point[dim->number]);
    }
}

gboolean
ds_point_covers (const gint64 *point, DsExpr e)
{
  guint count = 0;
  const guint *numbers = ds_symbols_in (e, &count);

  for (guint i = 0; i < count; i++)
    if (point[numbers[i]] < 0)
      return FALSE;
  return TRUE;
}

/* No run has sizes at which a condition overflows or divides by zero. */
gboolean
ds_point_breaks (const gint64 *point, const DsConstraint *constraint)
{
  DsExpr condition = constraint->part;
  gint64 truth;

  return ds_point_covers (point, condition) && (!ds_evaluate (condition, point, &truth) || !truth);
}

const DsConstraint *
ds_point_find_broken (const DsSizeSpace *space, const gint64 *point)
{
  for (guint i = 0; i < space->constraints->len; i++)
    if (ds_point_breaks (point, &g_array_index (space->constraints, DsConstraint, i)))
      return &g_array_index (space->constraints, DsConstraint, i);
  return NULL;
}

static gboolean
check_pins (const DsSizeSpace *space, const DsSizes *sizes, GError **error)
{
  for (guint i = 0; i < space->dims->len; i++)
    {
      const DsInputDim *dim = &g_array_index (space->dims, DsInputDim, i);
      gint64 size = ds_sizes_get (sizes, dim->symbol->name);

      if (dim->number < 0 && size >= 0 && size != dim->symbol->least)
        {
          g_set_error (error, DS_ERROR, DS_ERROR_REFUSED, _ ("%s is pinned to %lld, so it cannot be %lld."),
                       dim->symbol->name, (long long) dim->symbol->least, (long long) size);
          return FALSE;
        }
    }
  return TRUE;
}

static void
refuse (const DsSizeSpace *space, const gint64 *point, const DsConstraint *constraint, GError **error)
{
  const DsCondition *condition = constraint->condition;
  const char *place = condition->node ? ds_describe_place (space->analysis, condition->node) : NULL;
  g_autoptr (DsSizes) involved = ds_sizes_new ();
  g_autofree char *at = NULL;
  guint count = 0;
  const guint *numbers = ds_symbols_in (constraint->part, &count);

  for (guint i = 0; i < count; i++)
    ds_sizes_set (involved, space->dims_by_number[numbers[i]]->symbol->name, point[numbers[i]]);
  at = ds_sizes_to_string (involved);
  if (!place)
    /* Translators: a condition such as "total == past + seq", then sizes such as "seq=9,past=2". */
    g_set_error (error, DS_ERROR, DS_ERROR_REFUSED, _ ("%s was stated, and does not hold at %s."),
                 condition->text, at);
  else if (constraint->is_assumed)
    /* Translators: a node, a condition such as "batch >= 1", and sizes such as "batch=0". */
    g_set_error (error, DS_ERROR, DS_ERROR_REFUSED,
                 _ ("The shapes from %s on assume %s, which does not hold at %s."), place, condition->text,
                 at);
  else
    /* Translators: a node, sizes such as "seq=1024", and a condition such as "seq <= 512". */
    g_set_error (error, DS_ERROR, DS_ERROR_REFUSED, _ ("%s cannot run at %s: it needs %s."), place, at,
                 condition->text);
}

gboolean
ds_size_space_check (const DsSizeSpace *space, const DsSizes *sizes, const DsCondition **broken,
                     gboolean *assumed, GError **error)
{
  const DsConstraint *constraint = NULL;
  g_autofree gint64 *point = NULL;
  gboolean keeps_pins;

  g_return_val_if_fail (space != NULL && sizes != NULL, FALSE);
  point = ds_point_new (space, sizes);
  keeps_pins = check_pins (space, sizes, error);
  ds_analysis_lock (space->analysis);
  if (keeps_pins)
    constraint = ds_point_find_broken (space, point);
  if (constraint && error)
    refuse (space, point, constraint, error);
  ds_analysis_unlock (space->analysis);
  if (broken)
    *broken = constraint ? constraint->condition : NULL;
  if (assumed)
    *assumed = constraint && constraint->is_assumed;
  return keeps_pins && !constraint;
}
