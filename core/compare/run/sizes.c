/* Suggests the sizes at which faults show: all different, 1, an empty cache, both sides of each rounding, and
 * a long sequence. */
#include "compare/run/meaning.h"

#include "measure/space.h"

enum
{
  IMAGE_REACH = 257,     /* how far one side of an image may grow in search of a rounding */
  SEQUENCE_REACH = 1025, /* likewise for the axes of inputs of rank 2 or less */
  MOST_PICKS = 4,
  LONG_SEQUENCE = 131, /* just beyond 128, at which windows and tables of positions often end */
};

/* Where a size stands among the steps of a formula. */
enum
{
  BEFORE_STEP = 1 << 0,
  AFTER_STEP = 1 << 1,
  BETWEEN_STEPS = 1 << 2,
};

typedef struct
{
  const DsInputDim *input;
  const char *name;
  GArray *formulas; /* DsExpr: the different dims that hold it */
  gint64 reach;
  gint64 roomy; /* the least that is telling */
  gboolean is_cache;
  GArray *picks; /* gint64 */
} Dim;

typedef struct
{
  const DsSubject *subject;
  GArray *dims;
  gint64 *point; /* the usual sizes, by number */
} Picker;

static Dim *
get_dim (const Picker *picker, guint index)
{
  return &g_array_index (picker->dims, Dim, index);
}

static void
dim_clear (gpointer data)
{
  g_array_unref (((Dim *) data)->formulas);
  g_array_unref (((Dim *) data)->picks);
}

/* A cache is what new places are appended to. */
static gboolean
is_cache (const DsAnalysis *analysis, const DsSymbol *symbol)
{
  const DsTensor *input = symbol->tensor;

  for (guint i = 0; i < input->n_consumers; i++)
    {
      const DsNode *node = input->consumers[i];

      for (guint k = 0; k < node->n_outputs && ds_node_get_family (node) != DS_FAMILY_POOLING; k++)
        {
          int past = MAX (ds_node_find_input (node, "past_key"), ds_node_find_input (node, "past"));
          gboolean takes_past = past >= 0 && (guint) past < node->n_inputs && node->inputs[past] == input;
          DsExpr grown = node->outputs[k] != NULL
                             ? ds_analysis_get_final_dim (analysis, node->outputs[k], symbol->axis)
                             : DS_UNKNOWN;

          if (takes_past ? symbol->axis == ds_analysis_get_rank (analysis, input) - 2
                         : ds_node_has_trait (node, DS_TRAIT_JOINS) && !ds_is_unknown (grown)
                               && !ds_same (grown, ds_analysis_get_final_dim (analysis, input, symbol->axis)))
            return TRUE;
        }
    }
  return FALSE;
}

static void
add_formula (Picker *picker, GHashTable *seen, DsArena *arena, DsExpr size)
{
  guint count = 0;

  if (ds_is_unknown (size) || ds_symbol_kinds (size) != DS_SYMBOL_INPUT
      || g_hash_table_contains (seen, &size))
    return;
  g_hash_table_add (seen, ds_arena_copy (arena, &size, sizeof size));

  const guint *numbers = ds_symbols_in (size, &count);
  for (guint i = 0; i < picker->dims->len; i++)
    for (guint k = 0; k < count; k++)
      if (get_dim (picker, i)->input->number == (int) numbers[k])
        g_array_append_val (get_dim (picker, i)->formulas, size);
}

static void
list_dims (Picker *picker)
{
  const DsAnalysis *analysis = picker->subject->analysis;
  const DsModel *model = picker->subject->model;
  const GArray *inputs = picker->subject->space->dims;
  g_autoptr (DsArena) arena = ds_arena_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (ds_size_hash, ds_size_equal);

  for (guint i = 0; i < inputs->len; i++)
    {
      const DsInputDim *input = &g_array_index (inputs, DsInputDim, i);

      if (input->number < 0)
        continue;

      Dim dim = { input, input->symbol->name, g_array_new (FALSE, FALSE, sizeof (DsExpr)) };
      dim.reach = ds_analysis_get_rank (analysis, input->symbol->tensor) > 2 ? IMAGE_REACH : SEQUENCE_REACH;
      dim.is_cache = is_cache (analysis, input->symbol);
      dim.picks = g_array_new (FALSE, FALSE, sizeof (gint64));
      g_array_append_val (picker->dims, dim);
    }
  for (guint i = 0; i < model->n_tensors && picker->dims->len > 0; i++)
    for (int axis = 0; axis < ds_analysis_get_rank (analysis, model->tensors[i]); axis++)
      add_formula (picker, seen, arena, ds_analysis_get_final_dim (analysis, model->tensors[i], axis));
}

static gint64
evaluate (gint64 *point, const Dim *dim, guint formula, gint64 size)
{
  gint64 *place = &point[dim->input->number], old = *place, value;

  *place = size;
  if (!ds_evaluate (g_array_index (dim->formulas, DsExpr, formula), point, &value))
    value = -1;
  *place = old;
  return value;
}

/* The smallest odd size at which no dim that grows with it has shrunk to 1, where it would broadcast. `far`
 * has every dim at its reach. */
static gint64
find_roomy_size (gint64 *far, const Dim *dim)
{
  gint64 least = dim->input->symbol->least, farthest = far[dim->input->number], room = 2;

  for (guint i = 0; i < dim->formulas->len; i++)
    {
      gint64 there = evaluate (far, dim, i, farthest);

      if (there < 2 || evaluate (far, dim, i, 4 * farthest) < 2 * there)
        continue;
      while (evaluate (far, dim, i, MAX (least, room + 1)) < 2 && room + 1 < farthest)
        room += room <= dim->reach ? room : dim->reach;
    }
  return MAX (least, room + 1) | 1;
}

static gboolean
is_taken (const Picker *picker, const gint64 *point, gint64 size)
{
  for (guint i = 0; i < picker->dims->len; i++)
    if (point[get_dim (picker, i)->input->number] == size)
      return TRUE;
  return FALSE;
}

/* Takes the first size from `wish` on that is accepted beside those so far and, if it can, differs from them.
 */
static void
place (const Picker *picker, gint64 *point, const Dim *dim, gint64 wish)
{
  g_auto (DsSizeLine) line = { 0 };

  point[dim->input->number] = wish;
  ds_size_line_init (&line, dim->input, point, NULL);

  gint64 size = ds_size_line_search (&line, wish, 1), later;

  point[dim->input->number] = -1;
  while (size > 1 && is_taken (picker, point, size)
         && (later = ds_size_line_search (&line, size + 2, 1)) >= 0)
    size = later;
  size = size >= 0 ? size : ds_size_line_search (&line, wish, -1);
  point[dim->input->number] = size >= 0 ? size : wish;
}

/* Where the mask's sum tells attention the total length, no shape shows that it must be the past and the new.
 */
static void
count_total (const Picker *picker, gint64 *point)
{
  const DsSubject *subject = picker->subject;
  const DsNode *node = ds_subject_find_counted_attention (subject);
  const DsTensor *past = node != NULL ? ds_node_get_input_named (node, "past_key") : NULL;
  const DsTensor *query = node != NULL ? ds_node_get_input_named (node, "query") : NULL;

  if (past == NULL || query == NULL)
    return;

  DsExpr length = ds_analysis_get_final_dim (subject->analysis, query, 1);
  DsExpr total = ds_add (length, ds_analysis_get_final_dim (subject->analysis, past, 2));
  gint64 size;

  if (ds_is_unknown (total) || !ds_point_covers (point, total) || !ds_evaluate (total, point, &size))
    return;
  for (guint i = 0; i < picker->dims->len; i++)
    {
      const DsSymbol *symbol = get_dim (picker, i)->input->symbol;

      if (symbol->axis == 1 && !ds_same (symbol->size, length)
          && strstr (symbol->tensor->name, "mask") != NULL)
        point[get_dim (picker, i)->input->number] = size;
    }
}

/* `wishes` are by dim. Caches are placed first, so that it is the total length that gives way. */
static gint64 *
make_point (const Picker *picker, const gint64 *wishes)
{
  gint64 *point = ds_point_new (picker->subject->space, NULL);

  for (guint i = 0; i < 2 * picker->dims->len; i++)
    if (get_dim (picker, i % picker->dims->len)->is_cache == (i < picker->dims->len))
      place (picker, point, get_dim (picker, i % picker->dims->len), wishes[i % picker->dims->len]);
  count_total (picker, point);
  ds_point_repair (picker->subject->space, point, NULL, FALSE);
  return point;
}

static void
choose_usual (Picker *picker)
{
  g_autofree gint64 *far = ds_point_new (picker->subject->space, NULL);
  g_autofree gint64 *wishes = g_new (gint64, picker->dims->len + 1);

  for (guint i = 0; i < picker->dims->len; i++)
    far[get_dim (picker, i)->input->number] =
        MIN (get_dim (picker, i)->input->symbol->least, G_MAXINT32) + get_dim (picker, i)->reach;
  for (guint i = 0; i < picker->dims->len; i++)
    wishes[i] = get_dim (picker, i)->roomy = find_roomy_size (far, get_dim (picker, i));
  picker->point = make_point (picker, wishes);
}

static GArray *
list_accepted (const Picker *picker, const Dim *dim)
{
  GArray *sizes = g_array_new (FALSE, FALSE, sizeof (gint64));
  gint64 *place = &picker->point[dim->input->number], usual = *place;

  for (*place = MAX (usual - 2, 2); *place <= usual + dim->reach; ++*place)
    if (ds_point_find_broken (picker->subject->space, picker->point) == NULL)
      g_array_append_val (sizes, *place);
  *place = usual;
  return sizes;
}

/* Fills in the place of each size. Gives the places that occur, or none unless the formula rounds. */
static guint8
find_steps (const Picker *picker, const Dim *dim, guint formula, const GArray *sizes, guint8 *places)
{
  gint64 before = evaluate (picker->point, dim, formula, g_array_index (sizes, gint64, 0));
  gboolean was_flat = FALSE, any_flat = FALSE;
  guint8 all = 0;

  for (guint i = 1; i < sizes->len; i++)
    {
      gint64 value = evaluate (picker->point, dim, formula, g_array_index (sizes, gint64, i));

      places[i - 1] |= value != before ? BEFORE_STEP : was_flat ? BETWEEN_STEPS : 0;
      places[i] = value != before ? AFTER_STEP : 0;
      all |= places[i - 1] | places[i];
      was_flat = value == before;
      any_flat |= was_flat;
      before = value;
    }
  return any_flat && (all & AFTER_STEP) ? all : 0;
}

/* Takes the size that stands at the most places not yet seen, until none is left. */
static void
pick_roundings (const Picker *picker, Dim *dim)
{
  g_autoptr (GArray) sizes = list_accepted (picker, dim);
  guint n_formulas = sizes->len > 1 ? dim->formulas->len : 0;
  g_autofree guint8 *places = g_new0 (guint8, (gsize) n_formulas * sizes->len + 1);
  g_autofree guint8 *unseen = g_new0 (guint8, n_formulas + 1);

  for (guint k = 0; k < n_formulas; k++)
    unseen[k] = find_steps (picker, dim, k, sizes, places + (gsize) k * sizes->len);
  while (dim->picks->len < MOST_PICKS)
    {
      guint best = 0, most = 0;

      for (guint i = 0; i < sizes->len; i++)
        {
          guint gain = 0;

          for (guint k = 0; k < n_formulas; k++)
            gain += __builtin_popcount (places[(gsize) k * sizes->len + i] & unseen[k]);
          best = gain > most ? i : best;
          most = MAX (most, gain);
        }
      if (most == 0)
        return;
      for (guint k = 0; k < n_formulas; k++)
        unseen[k] &= ~places[(gsize) k * sizes->len + best];
      g_array_append_val (dim->picks, g_array_index (sizes, gint64, best));
    }
}

static void
suggest (const Picker *picker, const gint64 *wishes, GPtrArray *suggestions)
{
  g_autofree gint64 *point = make_point (picker, wishes);
  DsSizes *sizes = ds_sizes_new ();

  ds_point_store (picker->subject->space, point, sizes);
  g_ptr_array_add (suggestions, sizes);
}

/* The one open axis of its input, the first aside. */
static gboolean
is_sequence (const Picker *picker, const Dim *dim)
{
  const DsSymbol *symbol = dim->input->symbol;

  for (int axis = 1; axis < ds_analysis_get_rank (picker->subject->analysis, symbol->tensor); axis++)
    if (axis != symbol->axis && ds_subject_find_symbol (picker->subject, symbol->tensor, axis) != NULL)
      return FALSE;
  return symbol->axis > 0 && !dim->is_cache;
}

/* A mask or a table may go wrong only beyond some distance, which no shape tells. */
static void
suggest_long (const Picker *picker, gint64 *wishes, GPtrArray *suggestions)
{
  gboolean is_new = FALSE;

  for (guint i = 0; i < picker->dims->len; i++)
    {
      const Dim *dim = get_dim (picker, i);
      gboolean grows = dim->roomy < LONG_SEQUENCE && is_sequence (picker, dim);

      wishes[i] = grows ? LONG_SEQUENCE : dim->roomy;
      is_new |= grows;
    }
  if (is_new)
    suggest (picker, wishes, suggestions);
}

/* Dims that round alike start at different picks, so that they still differ. The others are even there. */
static void
suggest_all (Picker *picker, GPtrArray *suggestions)
{
  guint n_dims = picker->dims->len, n_roundings = 1;
  g_autofree gint64 *wishes = g_new (gint64, n_dims + 1);

  for (guint i = 0; i < n_dims; i++)
    {
      pick_roundings (picker, get_dim (picker, i));
      n_roundings = MAX (n_roundings, get_dim (picker, i)->picks->len);
      wishes[i] = get_dim (picker, i)->roomy;
    }
  suggest (picker, wishes, suggestions);
  for (guint i = 0; i < n_dims; i++)
    wishes[i] = get_dim (picker, i)->is_cache ? 0 : wishes[i];
  suggest (picker, wishes, suggestions);
  for (guint i = 0; i < n_dims; i++)
    wishes[i] = 1;
  suggest (picker, wishes, suggestions);
  for (guint run = 0; run < n_roundings; run++)
    {
      for (guint i = 0; i < n_dims; i++)
        {
          const GArray *picks = get_dim (picker, i)->picks;

          wishes[i] = picks->len > 0 ? g_array_index (picks, gint64, (run + i) % picks->len)
                                     : get_dim (picker, i)->roomy - 1;
        }
      suggest (picker, wishes, suggestions);
    }
  suggest_long (picker, wishes, suggestions);
}

GPtrArray *
ds_subject_suggest_sizes (const DsSubject *subject)
{
  g_autoptr (GArray) dims = g_array_new (FALSE, FALSE, sizeof (Dim));
  GPtrArray *suggestions = g_ptr_array_new_with_free_func ((GDestroyNotify) ds_sizes_free);
  Picker picker = { subject, dims };

  g_array_set_clear_func (dims, dim_clear);
  ds_analysis_lock (subject->analysis);
  list_dims (&picker);
  choose_usual (&picker);
  suggest_all (&picker, suggestions);
  ds_analysis_unlock (subject->analysis);
  g_free (picker.point);
  return suggestions;
}

/* What inference cannot see, as behind an operator without a rule, mostly wants one sample and round sizes.
 */
GPtrArray *
ds_subject_suggest_spare_sizes (const DsSubject *subject, const DsSizes *usual)
{
  static const gint64 round_sizes[] = { 32, 64, 224, 256, 512 };
  GPtrArray *suggestions = g_ptr_array_new_with_free_func ((GDestroyNotify) ds_sizes_free);

  for (guint k = 0; k < G_N_ELEMENTS (round_sizes); k++)
    {
      DsSizes *sizes = ds_sizes_copy (usual);

      for (guint i = 0; i < subject->space->dims->len; i++)
        {
          const DsSymbol *symbol = g_array_index (subject->space->dims, DsInputDim, i).symbol;
          gboolean is_leading =
              symbol->axis == 0 && ds_analysis_get_rank (subject->analysis, symbol->tensor) > 1;

          ds_sizes_set (sizes, symbol->name, is_leading ? 1 : round_sizes[k]);
        }
      g_ptr_array_add (suggestions, sizes);
    }
  return suggestions;
}
