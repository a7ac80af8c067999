/* Turns a rule's output into a tensor's value: each dim that it left open becomes a symbol with a cause. */
#include "infer/state.h"

/* optional(sequence(map(tensor))) is the deepest type that any operator makes. */
#define MAX_CONTAINER_DEPTH 3

DsExpr
ds_mint (DsAnalysis *analysis, DsProblem *cause, const char *stem)
{
  DsSymbol *symbol = ds_arena_array (analysis->arena, DsSymbol, 1);
  gboolean is_data = !cause || ds_problem_is_data (cause);

  symbol->cause = cause;
  symbol->status = is_data ? DS_STATUS_DATA_DEPENDENT : DS_STATUS_UNKNOWN;
  symbol->size = ds_symbol_new_unnamed (analysis->algebra, is_data ? DS_SYMBOL_DATA : DS_SYMBOL_LOST,
                                        is_data ? stem : "unknown", symbol);
  return symbol->size;
}

static gboolean
is_open (DsExpr dim)
{
  return !ds_is_int (dim) && (ds_is_unknown (dim) || !ds_is_whole (dim));
}

static gboolean
has_open_dim (DsShape shape)
{
  for (int i = 0; i < shape.rank; i++)
    if (is_open (shape.dims[i]))
      return TRUE;
  return FALSE;
}

static gboolean
lacks_structure (const DsValue *value)
{
  return !value->elem || value->shape.rank < 0;
}

/* Elements may differ, as long as each one is known. */
gboolean
ds_has_open_elements (const DsValue *value)
{
  const DsContainer *container = value->container;

  if (!container)
    return lacks_structure (value) || has_open_dim (value->shape);
  if (!container->members)
    return !container->pieces && !ds_is (container->length, 0)
           && (!container->element || ds_has_open_elements (container->element));
  for (gint64 i = 0; i < container->length.constant; i++)
    if (ds_has_open_elements (container->members[i]))
      return TRUE;
  return FALSE;
}

static gboolean
is_too_deep (const DsValue *value)
{
  for (int depth = 0; value && value->container; depth++)
    {
      if (depth == MAX_CONTAINER_DEPTH)
        return TRUE;
      value = value->container->element;
    }
  return FALSE;
}

static const DsValue *
close_dims (DsAnalysis *analysis, const DsValue *value, DsProblem *cause)
{
  DsValue *closed = ds_arena_copy (analysis->arena, value, sizeof *value);

  if (value->shape.rank > 0)
    closed->shape.dims =
        ds_arena_copy (analysis->arena, value->shape.dims, value->shape.rank * sizeof (DsExpr));
  for (int i = 0; i < closed->shape.rank; i++)
    if (is_open (closed->shape.dims[i]))
      closed->shape.dims[i] = ds_mint (analysis, cause, "size");
  if (value->choice)
    {
      DsChoice choice = { value->choice->condition, close_dims (analysis, value->choice->then, cause),
                          close_dims (analysis, value->choice->otherwise, cause) };

      closed->choice = ds_arena_copy (analysis->arena, &choice, sizeof choice);
    }
  return closed;
}

static const DsValue *
close_length (DsAnalysis *analysis, const DsValue *value, DsProblem *cause)
{
  DsValue *closed = ds_arena_copy (analysis->arena, value, sizeof *value);
  DsContainer *container = ds_arena_copy (analysis->arena, value->container, sizeof *container);

  container->length = ds_mint (analysis, cause, "length");
  closed->container = container;
  return closed;
}

static gboolean
has_open_length (const DsValue *value)
{
  return value->kind == DS_KIND_SEQUENCE && ds_is_unknown (value->container->length);
}

static gboolean
is_open_value (const DsValue *value)
{
  return ds_has_open_elements (value) || has_open_length (value) || value->choice;
}

void
ds_settle (DsRule *rule, const DsTensor *tensor, DsOutput output)
{
  DsAnalysis *analysis = rule->analysis;
  DsSlot *slot = ds_slot (analysis, tensor);
  const DsValue *value = is_too_deep (output.value) ? &ds_value_unknown : output.value;
  gboolean is_stated = ds_find_declaration (analysis, tensor) || ds_find_premise (analysis, tensor);
  guint first_fresh = is_stated ? ds_algebra_count_symbols (analysis->algebra) : 0;

  slot->cause = NULL;
  if (is_open_value (value))
    {
      DsProblem *cause = output.cause && !rule->failure ? output.cause : ds_blame (rule);

      if (is_stated)
        value = ds_fill_structure (rule, tensor, value, cause);
      value = has_open_length (value) ? close_length (analysis, value, cause)
                                      : close_dims (analysis, value, cause);
      if (ds_has_open_elements (value))
        slot->cause = cause;
    }
  slot->value = is_stated ? ds_fill_dims (rule, tensor, value, first_fresh) : value;
  ds_inherit_obstacle (rule, tensor);
}
