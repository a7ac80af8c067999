/* Uses what the user and the file state about a tensor, where inference has nothing.
 *
 * The user is believed, and a contradiction is an error. The file is believed only where nothing speaks
 * against it. declarations.c compares it with the result afterwards. */
#include "infer/state.h"

typedef struct
{
  DsAnalysis *analysis;
  const DsTensor *tensor;
  DsValue *value; /* a copy, made when a dim is replaced */
  DsShape shape;
  guint first_fresh;    /* symbols from this one on were made for this tensor alone */
  DsStatedDim *trusted; /* by axis, where believe() took the statement's word; NULL if it never did */
} Filler;

void
ds_overrule_number (DsAnalysis *analysis, gint64 number)
{
  if (!g_hash_table_contains (analysis->overruled, &number))
    g_hash_table_add (analysis->overruled, ds_arena_copy (analysis->arena, &number, sizeof number));
}

/* After a conflict, and where sizes are known to vary, the file describes some other run. */
static gboolean
admits_declaration (const DsProblem *cause)
{
  return !cause || (cause->reason != DS_REASON_VARYING && cause->reason != DS_REASON_CONFLICT);
}

static const DsValue *
fill (DsAnalysis *analysis, const DsValue *value, const DsStatedType *type, gboolean with_rank)
{
  DsValue *filled;

  if (!type || !type->kind || (value->kind && value->kind != type->kind))
    return value;
  filled = ds_arena_copy (analysis->arena, value, sizeof *value);
  filled->kind = type->kind;
  if (!filled->elem)
    filled->elem = type->elem;
  if (type->kind != DS_KIND_TENSOR && type->kind != DS_KIND_SPARSE)
    {
      DsContainer container = value->container ? *value->container : (DsContainer){ NULL, DS_UNKNOWN };

      if (!container.members)
        container.element = fill (analysis, container.element ? container.element : &ds_value_unknown,
                                  type->element, with_rank);
      filled->container = ds_arena_copy (analysis->arena, &container, sizeof container);
    }
  else if (with_rank && value->shape.rank < 0 && type->rank >= 0 && type->rank <= DS_MAX_RANK)
    {
      filled->choice = NULL;
      filled->shape = (DsShape){ type->rank, ds_arena_array (analysis->arena, DsExpr, type->rank) };
      for (int axis = 0; axis < type->rank; axis++)
        filled->shape.dims[axis] = DS_UNKNOWN;
    }
  return filled;
}

const DsValue *
ds_fill_structure (DsRule *rule, const DsTensor *tensor, const DsValue *value, DsProblem *cause)
{
  DsAnalysis *analysis = rule->analysis;
  const DsTensorPremise *premise = ds_find_premise (analysis, tensor);

  if (premise)
    value = fill (analysis, value, premise->type, TRUE);
  return fill (analysis, value, ds_find_declaration (analysis, tensor), admits_declaration (cause));
}

static void
contradict_user (Filler *filler, const DsValue *value, const char *stated)
{
  DsAnalysis *analysis = filler->analysis;
  DsProblem *problem = ds_problem_at (analysis, DS_REASON_CONFLICT, NULL, filler->tensor);

  problem->node = filler->tensor->producer;
  problem->message =
      ds_arena_printf (analysis->arena, _ ("%s is %s, which contradicts the edit that states %s."),
                       filler->tensor->name, ds_describe_value (analysis, value), stated);
  ds_problem_affect (analysis, problem, filler->tensor);
}

/* The symbol of a dim that nothing else has seen yet, or NULL. */
static const DsSymbol *
find_fresh (const Filler *filler, int axis)
{
  int number = ds_is_int (filler->shape.dims[axis]) ? -1 : ds_as_symbol (filler->shape.dims[axis]);

  return number >= 0 && (guint) number >= filler->first_fresh ? ds_find_symbol (filler->analysis, number)
                                                              : NULL;
}

static void
replace_dim (Filler *filler, int axis, DsExpr size)
{
  if (!filler->value)
    {
      filler->value = ds_arena_array (filler->analysis->arena, DsValue, 1);
      filler->shape.dims =
          ds_arena_copy (filler->analysis->arena, filler->shape.dims, filler->shape.rank * sizeof (DsExpr));
    }
  filler->shape.dims[axis] = size;
}

static char *
format_stated_dim (DsStatedDim dim)
{
  return dim.name ? g_strdup (dim.name) : g_strdup_printf ("%" G_GINT64_FORMAT, dim.size);
}

static char *
format_equation (const Filler *filler, int axis, DsStatedDim dim)
{
  g_autofree char *size = format_stated_dim (dim);

  return g_strdup_printf ("%s.shape[%d] == %s", filler->tensor->name, axis, size);
}

/* FALSE if the dim cannot have that size. */
static gboolean
believe (Filler *filler, int axis, DsStatedDim dim, DsExpr size)
{
  DsExpr equal = ds_eq (filler->shape.dims[axis], size);

  if (ds_proves (equal))
    return TRUE;
  if (find_fresh (filler, axis))
    replace_dim (filler, axis, size);
  else if (!ds_facts_add (filler->analysis->algebra, equal, DS_FACT_GIVEN, NULL))
    return FALSE;

  if (!filler->trusted)
    {
      filler->trusted = ds_arena_array (filler->analysis->arena, DsStatedDim, filler->shape.rank);
      for (int i = 0; i < filler->shape.rank; i++)
        filler->trusted[i].size = -1;
    }
  filler->trusted[axis] = dim;
  return TRUE;
}

static void
list_trusted (Filler *filler, const DsNode *node)
{
  DsArena *arena = filler->analysis->arena;
  DsCondition assumption = { DS_UNKNOWN, NULL, node };
  const DsStatedDim *trusted = g_steal_pointer (&filler->trusted);
  gboolean is_whole_shape = filler->shape.rank > 1;
  g_autoptr (GString) text = NULL;

  if (!trusted)
    return;
  text = g_string_new (NULL);
  for (int axis = 0; axis < filler->shape.rank; axis++)
    is_whole_shape &= trusted[axis].name || trusted[axis].size >= 0;
  for (int axis = 0; axis < filler->shape.rank; axis++)
    if (trusted[axis].name || trusted[axis].size >= 0)
      {
        g_autofree char *part = is_whole_shape ? format_stated_dim (trusted[axis])
                                               : format_equation (filler, axis, trusted[axis]);

        g_string_append_printf (text, "%s%s", text->len == 0 ? "" : is_whole_shape ? ", " : " and ", part);
      }
  assumption.text = is_whole_shape
                        ? ds_arena_printf (arena, "%s.shape == (%s)", filler->tensor->name, text->str)
                        : ds_arena_strdup (arena, text->str);
  g_array_append_val (filler->analysis->assumed, assumption);
}

/* A custom operator's size that someone has named is as known as it can be, so it is no longer a loss. */
static void
introduce_name (Filler *filler, int axis, DsName *name, gboolean by_user)
{
  DsAnalysis *analysis = filler->analysis;
  const DsSymbol *fresh = find_fresh (filler, axis);

  if (fresh && fresh->status == DS_STATUS_UNKNOWN && (by_user || fresh->cause->reason == DS_REASON_NO_RULE))
    replace_dim (filler, axis, ds_mint (analysis, NULL, "size"));
  ds_name_bind (analysis, name, filler->shape.dims[axis]);
}

static void
apply_user_dim (Filler *filler, const DsValue *value, int axis, DsStatedDim dim)
{
  DsName *name = dim.name ? ds_name_find (filler->analysis, dim.name)->renamed : NULL;
  DsExpr size = name ? ds_name_get_size (filler->analysis, name) : ds_int (dim.size);

  if (!name && dim.size < 0)
    return;
  if (ds_is_unknown (size))
    introduce_name (filler, axis, name, TRUE);
  else if (!believe (filler, axis, dim, size))
    {
      g_autofree char *equation = format_equation (filler, axis, dim);

      contradict_user (filler, value, equation);
    }
}

static void
apply_premise (Filler *filler, const DsValue *value, const DsTensorPremise *premise)
{
  const DsStatedType *type = premise->type;

  if (type
      && ((type->kind && type->kind != value->kind) || (type->elem && type->elem != value->elem)
          || (type->rank >= 0 && type->rank != value->shape.rank)))
    contradict_user (filler, value, ds_describe_stated (filler->analysis, type));
  else
    for (int axis = 0; type && axis < type->rank; axis++)
      apply_user_dim (filler, value, axis, type->dims[axis]);
  for (int axis = 0; axis < MIN (premise->n_names, filler->shape.rank); axis++)
    apply_user_dim (filler, value, axis, premise->names[axis]);
  list_trusted (filler, NULL);
}

static void
apply_declared_number (Filler *filler, int axis, DsStatedDim dim)
{
  DsExpr size = filler->shape.dims[axis];
  const DsSymbol *fresh;

  if (ds_is (size, dim.size))
    return;
  if (ds_symbol_kinds (size) <= DS_SYMBOL_INPUT)
    ds_overrule_number (filler->analysis, dim.size);

  /* For a size that depends on the data, the number is that of the run that was traced. */
  if (ds_symbol_kinds (size) <= DS_SYMBOL_INPUT || (ds_symbol_kinds (size) & DS_SYMBOL_DATA))
    return;

  /* A number that is stale in one place, such as the old batch size, is likely stale here too. */
  fresh = find_fresh (filler, axis);
  if ((fresh ? admits_declaration (fresh->cause) : !filler->tensor->graph->owner)
      && !g_hash_table_contains (filler->analysis->overruled, &dim.size))
    believe (filler, axis, dim, ds_int (dim.size));
}

/* A count such as NonZero's is its own size, whatever other size bears the same name. */
static gboolean
admits_other_size (const Filler *filler, int axis)
{
  const DsSymbol *fresh = find_fresh (filler, axis);

  if (fresh)
    return admits_declaration (fresh->cause);
  return !filler->tensor->graph->owner && (ds_symbol_kinds (filler->shape.dims[axis]) & DS_SYMBOL_LOST);
}

static void
apply_declared_name (Filler *filler, const DsValue *value, int axis, DsStatedDim dim)
{
  DsName *stated = ds_name_find (filler->analysis, dim.name);
  DsName *name = stated->renamed;
  DsExpr size;

  if (stated->edited && !stated->of_input)
    {
      apply_user_dim (filler, value, axis, dim);
      return;
    }
  size = admits_other_size (filler, axis) ? ds_name_get_size (filler->analysis, name) : DS_UNKNOWN;
  if (!ds_is_unknown (size))
    believe (filler, axis, dim, size);
  else if (name->kind == DS_NAME_AUTHORED && !stated->of_input && ds_is_unknown (name->size))
    introduce_name (filler, axis, name, FALSE);
}

static void
apply_declaration (Filler *filler, const DsValue *value, const DsStatedType *declared)
{
  for (int axis = 0; declared->rank == filler->shape.rank && axis < declared->rank; axis++)
    if (declared->dims[axis].size >= 0)
      apply_declared_number (filler, axis, declared->dims[axis]);
    else if (declared->dims[axis].name && !filler->tensor->graph->in_function)
      apply_declared_name (filler, value, axis, declared->dims[axis]);
  list_trusted (filler, filler->tensor->producer);
}

const DsValue *
ds_fill_dims (DsRule *rule, const DsTensor *tensor, const DsValue *value, guint first_fresh)
{
  DsAnalysis *analysis = rule->analysis;
  const DsTensorPremise *premise = ds_find_premise (analysis, tensor);
  const DsStatedType *declared = ds_find_declaration (analysis, tensor);
  Filler filler = { analysis, tensor, NULL, value->shape, first_fresh };
  guint n_bound = analysis->bound->len;

  if (premise)
    apply_premise (&filler, value, premise);
  if (declared && !analysis->premises->is_cautious)
    apply_declaration (&filler, value, declared);
  if (analysis->bound->len > n_bound && !tensor->graph->owner)
    ds_apply_assumptions (analysis, FALSE);
  if (!filler.value)
    return value;
  *filler.value = *value;
  filler.value->shape = filler.shape;
  return filler.value;
}
