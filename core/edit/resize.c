/* Turns a wish for other input shapes into the edits that make it come true. */
#include "edit/words.h"

#include <dimscope/dimscope.h>

typedef struct
{
  const DsAnalysis *analysis;
  DsArena *arena;
  GHashTable *taken;  /* the names of symbols */
  GHashTable *chosen; /* "axis old new" -> the name for such axes */
  GString *dynamic, *pins, *shapes;
} Plan;

static GString *
start_clause (GString *text, const char *target)
{
  const char *quote = strpbrk (target, ",='\"()[]* ") == NULL ? ""
                      : strchr (target, '\'') == NULL         ? "'"
                      : strchr (target, '"') == NULL          ? "\""
                                                              : "";

  g_string_append_printf (text, "%s%s%s%s", text->len > 0 ? "," : "", quote, target, quote);
  return text;
}

/* Nothing tells a height from a width, so any axis but the first is called after its place. */
static const char *
make_name (Plan *plan, const DsTensor *input, int axis)
{
  char *stem =
      g_strcanon (ds_arena_strdup (plan->arena, input->name), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
  const char *name = "batch";

  if (axis > 0 || ds_analysis_get_rank (plan->analysis, input) < 2
      || g_hash_table_contains (plan->taken, name))
    name = ds_arena_printf (plan->arena, "%s%s_dim%d", g_ascii_isalpha (*stem) ? "" : "input_", stem, axis);
  while (!g_hash_table_add (plan->taken, (gpointer) name))
    name = ds_arena_printf (plan->arena, "%s_", name);
  return name;
}

static const char *
pin_new_name (Plan *plan, const DsTensor *input, int axis, gint64 old_size, gint64 size)
{
  char *key = ds_arena_printf (plan->arena, "%d %lld %lld", axis, (long long) old_size, (long long) size);
  const char *name = g_hash_table_lookup (plan->chosen, key);

  if (name == NULL)
    {
      name = make_name (plan, input, axis);
      g_hash_table_insert (plan->chosen, key, (gpointer) name);
      g_string_append_printf (start_clause (plan->pins, name), "=%lld", (long long) size);
    }
  return name;
}

/* A model that cannot run has no right results to keep, and its declared shape may be the very fault. */
static gboolean
can_run (const DsAnalysis *analysis)
{
  guint count;
  const DsProblem *const *problems = ds_analysis_get_problems (analysis, &count);

  return count == 0 || ds_problem_get_severity (problems[0]) != DS_SEVERITY_ERROR;
}

/* Returns FALSE if the axis needs more than freeing. */
static gboolean
free_axis (Plan *plan, const DsTensor *input, int axis, DsStatedDim wish)
{
  gint64 size;
  const char *text = ds_analysis_get_dim (plan->analysis, input, axis, &size);
  g_autoptr (GPtrArray) symbols = ds_analysis_list_dim_symbols (plan->analysis, input, axis);

  if (wish.name != NULL ? g_str_equal (wish.name, text) : wish.size < 0 || wish.size == size)
    return TRUE;
  if (size < 0 || symbols->len > 0 || (wish.name == NULL && !can_run (plan->analysis)))
    return FALSE;

  const char *name = wish.name != NULL ? wish.name : pin_new_name (plan, input, axis, size, wish.size);
  g_string_append_printf (start_clause (plan->dynamic, input->name), ":%d=%s", axis, name);
  return TRUE;
}

static void
plan_input (Plan *plan, const DsTensor *input, const DsStatedType *wish, const char *text)
{
  gboolean has_rank = ds_analysis_get_rank (plan->analysis, input) == wish->rank, is_done = has_rank;

  for (int axis = 0; has_rank && axis < wish->rank; axis++)
    is_done &= free_axis (plan, input, axis, wish->dims[axis]);
  if (!is_done)
    g_string_append_printf (start_clause (plan->shapes, input->name), ":%s", text);
}

static gboolean
add_unless_empty (DsEdits *edits, DsEditKind kind, const GString *text, GError **error)
{
  return text->len == 0 || ds_edits_add (edits, kind, text->str, error);
}

gboolean
ds_edits_add_resize (DsEdits *edits, const DsAnalysis *analysis, const DsTensor *const *inputs, guint count,
                     const char *shape, GError **error)
{
  g_return_val_if_fail (edits != NULL && analysis != NULL && (inputs != NULL || count == 0) && shape != NULL,
                        FALSE);

  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (GHashTable) taken = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GHashTable) chosen = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) dynamic = g_string_new (NULL);
  g_autoptr (GString) pins = g_string_new (NULL);
  g_autoptr (GString) shapes = g_string_new (NULL);
  Plan plan = { analysis, arena, taken, chosen, dynamic, pins, shapes };
  DsStatedType wish = { 0 };
  guint n_symbols, before = ds_edits_get_count (edits);
  const DsSymbol *const *symbols = ds_analysis_get_symbols (analysis, &n_symbols);

  if (!ds_words_parse_shape (arena, shape, &wish, error))
    return FALSE;
  for (guint i = 0; i < n_symbols; i++)
    g_hash_table_add (taken, (gpointer) ds_symbol_get_name (symbols[i]));
  for (int axis = 0; axis < wish.rank; axis++)
    if (wish.dims[axis].name != NULL)
      g_hash_table_add (taken, (gpointer) wish.dims[axis].name);
  for (guint i = 0; i < count; i++)
    {
      const DsTensor *input = ds_model_map_tensor (ds_analysis_get_model (analysis), inputs[i]);

      plan_input (&plan, input != NULL ? input : inputs[i], &wish, shape);
    }

  if (add_unless_empty (edits, DS_EDIT_DYNAMIC, dynamic, error)
      && add_unless_empty (edits, DS_EDIT_SET, pins, error)
      && add_unless_empty (edits, DS_EDIT_SHAPE, shapes, error))
    return TRUE;
  while (ds_edits_get_count (edits) > before)
    ds_edits_remove (edits, before);
  return FALSE;
}
