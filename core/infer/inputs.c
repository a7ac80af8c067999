/* Where the walk starts: the constants, and the model's inputs with a symbol for each open dim. */
#include "infer/state.h"

char *
ds_input_dim_name (const DsTensor *input, int axis)
{
  char *name = g_strdup_printf ("%s%s_dim%d", g_ascii_isdigit (input->name[0]) ? "_" : "", input->name, axis);

  /* Other scripts stay, so that two such names still differ. */
  for (char *c = name; *c; c++)
    if ((guchar) *c < 0x80 && !g_ascii_isalnum (*c))
      *c = '_';
  return name;
}

static gboolean
is_well_formed (const DsValue *value)
{
  return !ds_has_open_elements (value);
}

static void
report_malformed (DsAnalysis *analysis, const DsTensor *tensor)
{
  DsSlot *slot = ds_slot (analysis, tensor);

  if (is_well_formed (slot->value))
    {
      if (!analysis->short_payloads)
        analysis->short_payloads = ds_problem_say (
            analysis, DS_REASON_FLAW, DS_SEVERITY_WARNING, tensor->producer, tensor,
            _ ("The data of the constant %s does not match its dims, so no runtime will load it."),
            tensor->name);
      ds_problem_affect (analysis, analysis->short_payloads, tensor);
      slot->obstacle = DS_OBSTACLE_MALFORMED;
      return;
    }
  slot->value = &ds_value_unknown;
  slot->obstacle = DS_OBSTACLE_LOST;
  slot->cause =
      ds_problem_say (analysis, DS_REASON_FLAW, DS_SEVERITY_ERROR, tensor->producer, tensor,
                      _ ("The constant %s has an unknown element type, a negative dim or more than %d axes."),
                      tensor->name, DS_MAX_RANK);
}

void
ds_bind_constants (DsAnalysis *analysis)
{
  g_autoptr (GHashTable) first_in_file = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < analysis->model->n_tensors; i++)
    {
      const DsConstant *constant = &analysis->plan->constants[i];
      const DsTensor *tensor = analysis->model->tensors[i];
      DsSlot *slot = &analysis->slots[i];

      if (!constant->value)
        continue;
      *slot = (DsSlot){ constant->value, .source = tensor };
      if (constant->read == DS_READ_OK)
        continue;
      slot->obstacle = DS_OBSTACLE_UNFOLLOWED;
      if (constant->read == DS_READ_MALFORMED || !is_well_formed (constant->value))
        report_malformed (analysis, tensor);
      else if (constant->read == DS_READ_MISSING && ds_tensor_proto_location (constant->proto))
        {
          const char *location = ds_tensor_proto_location (constant->proto);

          if (!g_hash_table_contains (first_in_file, location))
            g_hash_table_insert (first_in_file, (gpointer) location, (gpointer) tensor);
          slot->obstacle = DS_OBSTACLE_MISSING_DATA;
          slot->source = g_hash_table_lookup (first_in_file, location);
        }
    }
}

static DsName *
find_input_name (DsAnalysis *analysis, const DsTensor *input, int axis, DsStatedDim dim)
{
  g_autofree char *made_up = dim.name ? NULL : ds_input_dim_name (input, axis);

  return ds_name_find (analysis, dim.name ? dim.name : made_up);
}

static DsSymbol *
bind_symbol (DsAnalysis *analysis, const DsTensor *input, int axis, DsStatedDim dim)
{
  DsName *name = find_input_name (analysis, input, axis, dim)->renamed;
  DsSymbol *symbol = name->symbol;

  if (symbol)
    return symbol;
  name->symbol = symbol = ds_arena_array (analysis->arena, DsSymbol, 1);
  *symbol = (DsSymbol){ .name = name->text, .tensor = input, .axis = axis, .stands_alone = TRUE };
  symbol->status = name->pinned >= 0 ? DS_STATUS_STATIC : DS_STATUS_SYMBOLIC;
  symbol->size = name->pinned >= 0 ? ds_int (name->pinned)
                                   : ds_symbol_new (analysis->algebra, DS_SYMBOL_INPUT, name->text, symbol);
  ds_name_bind (analysis, name, symbol->size);
  g_ptr_array_add (analysis->symbols, symbol);
  return symbol;
}

static const DsStatedType *
innermost_type (const DsStatedType *type)
{
  while (type->element)
    type = type->element;
  return type;
}

/* The dim that holds after the edits. A number that only pins the file's name keeps that name. */
static DsStatedDim
edit_dim (DsAnalysis *analysis, const DsTensor *input, const DsStatedType *type, int axis)
{
  const DsTensorPremise *premise = ds_find_premise (analysis, input);
  const DsStatedType *declared = input->declared ? innermost_type (input->declared) : NULL;
  DsStatedDim dim = type->dims[axis];
  DsStatedDim old;

  if (premise && axis < premise->n_names && (premise->names[axis].name || premise->names[axis].size >= 0))
    dim = premise->names[axis];
  if (!declared || declared->rank != type->rank)
    return dim;
  old = declared->dims[axis];
  if (old.size >= 0 && old.size != dim.size)
    ds_overrule_number (analysis, old.size);
  if (old.size < 0 && dim.size >= 0
      && find_input_name (analysis, input, axis, old)->renamed->pinned == dim.size)
    return old;
  return dim;
}

static void
bind_dims (DsAnalysis *analysis, const DsTensor *input, const DsStatedType *outer, DsShape shape)
{
  const DsStatedType *type = innermost_type (outer);
  gboolean has_many = outer->element && (outer->kind != DS_KIND_OPTIONAL || outer->element->element);
  DsSymbol **symbols = ds_arena_array (analysis->arena, DsSymbol *, MAX (shape.rank, 1));

  for (int axis = 0; axis < shape.rank; axis++)
    {
      DsStatedDim dim = edit_dim (analysis, input, type, axis);

      /* The elements of a sequence share a dim only if a name says so. */
      if (dim.size < 0 && (dim.name || !has_many))
        symbols[axis] = bind_symbol (analysis, input, axis, dim);
      if (symbols[axis] || dim.size >= 0)
        shape.dims[axis] = symbols[axis] ? symbols[axis]->size : ds_int (dim.size);
    }
  g_hash_table_insert (analysis->input_symbols, (gpointer) input, symbols);
}

static void
bind_input (DsAnalysis *analysis, const DsTensor *input, const DsStatedType *type)
{
  DsSlot *slot = ds_slot (analysis, input);
  DsValue *value =
      ds_arena_copy (analysis->arena, ds_value_from_stated (analysis->arena, type), sizeof *value);
  const DsValue *inner = ds_value_innermost (value);
  const DsValue *initial = slot->value;
  const DsStatedType *declared = input->declared;

  if (!value->container && !value->elem && (declared || initial))
    {
      value->kind = DS_KIND_TENSOR;
      value->elem = initial ? initial->elem : declared->elem;
    }
  if (type)
    bind_dims (analysis, input, type, inner->shape);
  if (value->kind == DS_KIND_SEQUENCE && value->container)
    ((DsContainer *) value->container)->length =
        ds_mint (analysis, ds_problem_at (analysis, DS_REASON_VARYING, NULL, input), "length");

  *slot = (DsSlot){ value, .source = input, .obstacle = DS_OBSTACLE_DATA };
  if (!inner->elem || inner->shape.rank < 0)
    {
      slot->cause = ds_problem_at (analysis, DS_REASON_UNSHAPED_INPUT, NULL, input);
      slot->obstacle = DS_OBSTACLE_LOST;
    }
  else if (ds_has_open_elements (value))
    slot->cause = ds_problem_at (analysis, DS_REASON_VARYING, NULL, input);
  else if (input->role == DS_ROLE_DEFAULT)
    slot->obstacle = DS_OBSTACLE_DEFAULT;
  else if (value->shape.rank <= 1 && ds_shape_count_items (value->shape) >= 0)
    slot->obstacle = DS_OBSTACLE_SMALL_INPUT;
}

static void
mark_input_names (DsAnalysis *analysis, const DsStatedType *declared)
{
  for (int axis = 0; axis < declared->rank; axis++)
    if (declared->dims[axis].name)
      ds_name_find (analysis, declared->dims[axis].name)->of_input = TRUE;
}

void
ds_bind_inputs (DsAnalysis *analysis)
{
  const DsGraph *graph = analysis->model->graphs[0];

  for (guint i = 0; i < graph->n_inputs; i++)
    {
      const DsTensor *input = graph->inputs[i];
      const DsTensorPremise *premise = ds_find_premise (analysis, input);

      if (input->declared)
        mark_input_names (analysis, innermost_type (input->declared));
      if (premise && premise->constant)
        *ds_slot (analysis, input) = (DsSlot){ premise->constant, .source = input };
      else if (input->role == DS_ROLE_INPUT
               || (input->role == DS_ROLE_DEFAULT && !analysis->premises->freeze_defaults))
        bind_input (analysis, input, premise && premise->type ? premise->type : input->declared);
    }
}
