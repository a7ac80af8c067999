/* Constants that may have been computed from the old size, but more likely were not. They stay, and the user
 * is told. */
#include "rewrite/dynamic/trial.h"

#include <math.h>

enum
{
  LONGEST_LIST_OF_SIZES = 4, /* such as the width and the height for each corner of a box */
};

#define FLOAT_TOLERANCE 1e-6

void
ds_trial_warn (DsTrial *trial, const DsNode *node, const char *format, ...)
{
  DsVisit *visit = &trial->visits[node->id];
  va_list arguments;

  if (visit->warning != NULL)
    return;
  va_start (arguments, format);
  const char *clause = ds_arena_vprintf (trial->arena, format, arguments);
  va_end (arguments);

  /* Translators: a node's name, its operator, and a clause that gives the reason. */
  visit->warning = ds_arena_printf (trial->arena, _ ("%s (%s) may be wrong at other sizes: %s."), node->name,
                                    node->op, clause);
}

/* A Pad before opset 11 has its numbers in an attribute. */
static const char *
name_input (const DsNode *node, guint input)
{
  return input < node->n_inputs && node->inputs[input] != NULL ? node->inputs[input]->name : "pads";
}

void
ds_warn_of_kept (DsTrial *trial, const DsVisit *visit, guint input, DsExpr size)
{
  const DsFreed *freed = ds_trial_find_freed (trial, size);

  if (freed != NULL)
    ds_trial_warn (trial, visit->node, _ ("“%s” stays as it is, but may have been computed from %s = %lld"),
                   name_input (visit->node, input), freed->name, (long long) freed->size);
}

void
ds_warn_of_guess (DsTrial *trial, const DsVisit *visit, guint input, gint64 number, DsExpr size)
{
  ds_trial_warn (trial, visit->node, _ ("the %lld in “%s” is taken to mean %s"), (long long) number,
                 name_input (visit->node, input), ds_print (trial->algebra, size));
}

static gboolean
is_size_or_reciprocal (DsExpr item, gint64 size)
{
  double number;

  return ds_is (item, size)
         || (ds_to_double (item, &number) && fabs (number * (double) size - 1) < FLOAT_TOLERANCE);
}

/* Such as the length that a mean is taken over, or the first position after a cache. */
static void
warn_of_numbers (DsTrial *trial, const DsVisit *visit, const DsFreed *freed)
{
  const DsNode *node = visit->node;
  gboolean takes_positions = ds_node_is_among (node, "Gather Range");

  if (!takes_positions
      && !ds_node_is_among (
          node, "Add Clip Div Equal Greater GreaterOrEqual Less LessOrEqual Max Min Mod Mul Sub TopK"))
    return;
  for (guint input = ds_node_is (node, "Gather"); input < node->n_inputs; input++)
    {
      DsList items = ds_visit_items (visit, input);
      int count = items.length <= LONGEST_LIST_OF_SIZES ? items.length : takes_positions;

      for (int i = 0; i < count; i++)
        if (is_size_or_reciprocal (items.items[i], freed->size)
            && node->inputs[input]->role == DS_ROLE_CONSTANT)
          ds_warn_of_kept (trial, visit, input, freed->symbol);
    }
}

/* A table with one row for each place looks like a bias if there was only one place. */
static void
warn_of_broadcasts (DsTrial *trial, const DsVisit *visit, const DsFreed *freed)
{
  const DsNode *node = visit->node;

  for (guint input = 0; input < 2; input++)
    {
      DsShape own = ds_visit_shape (visit, input), other = ds_visit_shape (visit, 1 - input);

      if (node->inputs[input] == NULL || trial->tainted[node->inputs[input]->id]
          || ds_is (ds_shape_product (own, 0, own.rank), 1))
        continue;
      for (int back = 1; back <= MIN (own.rank, other.rank); back++)
        if (ds_is (own.dims[own.rank - back], 1) && ds_freed_is_in (freed, other.dims[other.rank - back]))
          ds_warn_of_kept (trial, visit, input, freed->symbol);
    }
}

void
ds_warn_of_constants (DsTrial *trial, const DsVisit *visit)
{
  for (guint i = 0; i < trial->freed->len; i++)
    {
      const DsFreed *freed = &g_array_index (trial->freed, DsFreed, i);

      if (!freed->is_leading && freed->size >= DS_SHORTEST_TELLING_AXIS)
        warn_of_numbers (trial, visit, freed);
      else if (!freed->is_leading && freed->size == 1 && visit->node->n_inputs == 2
               && ds_node_is_among (visit->node, "Add Mul Sub"))
        warn_of_broadcasts (trial, visit, freed);
    }
}
