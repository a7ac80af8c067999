/* Example sizes: each input dim in turn takes the smallest size at which the fewest dims look alike. */
#include "expr/turning.h"
#include "measure/space.h"

#define SEED_RANGE 1100
#define SMALL_PICTURE 225

typedef struct
{
  const DsSizeSpace *space;
  gint64 *point;
  GHashTable *seen;     /* DsExpr */
  GPtrArray **formulas; /* by number: the DsExpr of the dims that hold the symbol */
  GHashTable *taken;    /* a size -> how many different dims have it */
} Chooser;

/* Adds `change` to the dims that have `size`, and tells whether any had it before. */
static gboolean
count_size (const Chooser *chooser, gint64 size, int change)
{
  int count = GPOINTER_TO_INT (g_hash_table_lookup (chooser->taken, GSIZE_TO_POINTER (size)));

  g_hash_table_insert (chooser->taken, GSIZE_TO_POINTER (size), GINT_TO_POINTER (count + change));
  return count > 0;
}

static void
add_dim (const Chooser *chooser, const DsExpr *size)
{
  guint count = 0;
  const guint *numbers;
  gint64 value;

  if (ds_is_unknown (*size) || ds_symbol_kinds (*size) > DS_SYMBOL_INPUT
      || !g_hash_table_add (chooser->seen, (gpointer) size))
    return;
  if (ds_is_int (*size))
    {
      count_size (chooser, size->constant, 1);
      return;
    }
  numbers = ds_symbols_in (*size, &count);
  for (guint i = 0; i < count; i++)
    if (chooser->formulas[numbers[i]])
      g_ptr_array_add (chooser->formulas[numbers[i]], (gpointer) size);
  if (ds_point_covers (chooser->point, *size) && ds_evaluate (*size, chooser->point, &value))
    count_size (chooser, value, 1);
}

/* A number matters where it stands beside a formula, and not as the length of a shape. */
static void
add_dims (const Chooser *chooser)
{
  const DsAnalysis *analysis = chooser->space->analysis;

  for (guint i = 0; i < analysis->model->n_tensors; i++)
    {
      const DsSlot *slot = &analysis->slots[i];

      for (int axis = 0; slot->forms && slot->status != DS_STATUS_STATIC
                         && axis < ds_value_innermost (slot->value)->shape.rank;
           axis++)
        add_dim (chooser, &slot->forms[axis]->size);
    }
  for (guint i = 0; i < chooser->space->dims->len; i++)
    {
      const DsInputDim *dim = &g_array_index (chooser->space->dims, DsInputDim, i);

      if (dim->number >= 0 && chooser->formulas[dim->number]->len == 0)
        add_dim (chooser, &dim->symbol->size);
    }
}

/* Counts the dims that hold the symbol in or out. Tells how many of them look like another, or are 0 or 1. */
static guint
count_dims (const Chooser *chooser, guint number, int change)
{
  guint n_alike = 0;

  for (guint i = 0; i < chooser->formulas[number]->len; i++)
    {
      const DsExpr *formula = chooser->formulas[number]->pdata[i];
      gint64 size;

      if (ds_point_covers (chooser->point, *formula) && ds_evaluate (*formula, chooser->point, &size))
        n_alike += count_size (chooser, size, change) + (size <= 1);
    }
  return n_alike;
}

static guint
count_alike (const Chooser *chooser, guint number)
{
  guint n_alike = count_dims (chooser, number, 1);

  count_dims (chooser, number, -1);
  return n_alike;
}

/* Odd sizes show which way a formula rounds. */
static gint64
next_seed (gint64 seed)
{
  return (seed + 1 + seed / 8) | 1;
}

/* A dim that the model scales down is a side of a picture or the like, and is never tiny. */
static gint64
first_seed (const Chooser *chooser, guint number)
{
  for (guint i = 0; i < chooser->formulas[number]->len; i++)
    if (ds_find_period (*(const DsExpr *) chooser->formulas[number]->pdata[i], number) > 1)
      return SMALL_PICTURE;
  return 2;
}

/* Meets the conditions that it shares with the dims of `others`. */
static void
choose_dim (const Chooser *chooser, const DsInputDim *dim, gint64 *others)
{
  g_auto (DsSizeLine) line = { 0 };
  gint64 *size = &chooser->point[dim->number], best = *size >= 0 ? *size : 2;
  guint fewest = G_MAXUINT;

  count_dims (chooser, dim->number, -1);
  if (*size >= 0)
    fewest = count_alike (chooser, dim->number);
  ds_size_line_init (&line, dim, others, NULL);
  for (gint64 seed = first_seed (chooser, dim->number), first = 0; seed <= first + SEED_RANGE && fewest > 0;
       seed = next_seed (MAX (seed, *size)))
    {
      gint64 above = ds_size_line_search (&line, seed, 1);
      guint n_alike;

      *size = above >= 0 ? above : ds_size_line_search (&line, seed, -1);
      if (*size < 0)
        break;
      first = first ? first : *size;
      n_alike = count_alike (chooser, dim->number);
      if (n_alike < fewest)
        {
          fewest = n_alike;
          best = *size;
        }
      if (above < 0)
        break;
    }
  *size = best;
  count_dims (chooser, dim->number, 1);
}

/* Chooses anew each dim that has no size in `wished`. */
static void
choose_open_dims (const DsSizeSpace *space, gint64 *point, const gint64 *wished, gint64 *others)
{
  g_autoptr (GHashTable) seen = g_hash_table_new (ds_size_hash, ds_size_equal);
  g_autoptr (GHashTable) taken = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) open = g_ptr_array_new ();
  g_autofree GPtrArray **formulas = g_new0 (GPtrArray *, space->n_numbers + 1);
  Chooser chooser = { space, point, seen, formulas, taken };

  for (guint number = 0; number < space->n_numbers; number++)
    if (space->dims_by_number[number])
      {
        formulas[number] = g_ptr_array_new ();
        if (wished[number] < 0)
          g_ptr_array_add (open, space->dims_by_number[number]);
      }
  if (open->len > 0)
    add_dims (&chooser);
  for (guint i = 0; i < open->len; i++)
    choose_dim (&chooser, open->pdata[i], others);
  for (guint number = 0; number < space->n_numbers; number++)
    g_clear_pointer (&formulas[number], g_ptr_array_unref);
}

/* At first each dim is chosen by itself, so that none is squeezed by those before it. Those that must be
 * large enough for others then grow, and a second round tells apart what that made equal. */
static gboolean
choose (const DsSizeSpace *space, gint64 *point)
{
  g_autofree gint64 *wished = NULL;

  if (!ds_point_repair (space, point, NULL, FALSE))
    return FALSE;
  wished = g_memdup2 (point, (space->n_numbers + 1) * sizeof *point);
  choose_open_dims (space, point, wished, wished);
  if (!ds_point_repair (space, point, wished, TRUE) && !ds_point_repair (space, point, NULL, TRUE))
    return FALSE;
  choose_open_dims (space, point, wished, point);
  return ds_point_repair (space, point, NULL, TRUE);
}

DsSizes *
ds_size_space_choose_example (const DsSizeSpace *space, const DsSizes *wishes)
{
  g_autofree gint64 *point = NULL;
  DsSizes *example;
  gboolean is_found;

  g_return_val_if_fail (space != NULL, NULL);
  point = ds_point_new (space, wishes);
  ds_analysis_lock (space->analysis);
  is_found = choose (space, point);
  ds_analysis_unlock (space->analysis);
  if (!is_found)
    return wishes ? ds_size_space_choose_example (space, NULL) : NULL;
  example = ds_sizes_new ();
  ds_point_store (space, point, example);
  return example;
}
