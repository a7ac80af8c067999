/* What may go wrong with a profile although the model runs at its three points. */
#include "measure/profile/profile.h"

enum
{
  MAX_PROBES = 256, /* sizes in a row, of a dim whose sizes have gaps */
};

typedef struct
{
  GPtrArray *warnings;
  const DsSizeSpace *space;
  DsSizes *free[DS_N_POINTS]; /* without the dims that follow from others */
  GHashTable *told;           /* DsCondition */
} Search;

static gboolean
follows (const Search *search, const char *name)
{
  for (int point = 0; point < DS_N_POINTS; point++)
    {
      g_autoptr (DsSizes) others = ds_sizes_copy (search->free[point]);

      ds_sizes_set (others, name, -1);
      ds_size_space_derive (search->space, others);
      if (ds_sizes_get (others, name) < 0)
        return FALSE;
    }
  return TRUE;
}

static void
probe (Search *search, int point, const char *name, gint64 size)
{
  g_autoptr (DsSizes) sizes = ds_sizes_copy (search->free[point]);
  g_autoptr (GError) failure = NULL;
  const DsCondition *broken;
  gboolean assumed;

  ds_sizes_set (sizes, name, size);
  if (!ds_size_space_check (search->space, sizes, &broken, &assumed, &failure) && broken && !assumed
      && g_hash_table_add (search->told, (gpointer) broken))
    /* Translators: %s is a sentence that names a node and the sizes at which it cannot run. */
    g_ptr_array_add (search->warnings,
                     g_strdup_printf (_ ("Some sizes inside the range fail. %s"), failure->message));
}

/* One dim moves through its range, while the others stay at one of the points. */
static void
walk (Search *search, const char *name)
{
  gint64 least = ds_sizes_get (search->free[DS_POINT_MIN], name),
         most = ds_sizes_get (search->free[DS_POINT_MAX], name);

  for (int point = 0; point < DS_N_POINTS && least < most; point++)
    {
      gint64 step = 1;
      gboolean has_gaps = TRUE;

      ds_size_space_get_range (search->space, search->free[point], name, NULL, NULL, &step, &has_gaps);
      for (gint64 i = 0; i <= MIN (most - least, has_gaps ? MAX_PROBES : step > 1); i++)
        probe (search, point, name, least + i);
      probe (search, point, name, most);
    }
}

void
ds_warn_of_inner_sizes (GPtrArray *warnings, const DsSizeSpace *space, const DsRanges *ranges,
                        GCancellable *cancellable)
{
  g_autoptr (GHashTable) told = g_hash_table_new (NULL, NULL);
  const char *const *names = ds_sizes_get_names (ranges->sizes[0]);
  Search search = { warnings, space, .told = told };

  for (int point = 0; point < DS_N_POINTS; point++)
    search.free[point] = ds_sizes_copy (ranges->sizes[point]);
  for (guint i = g_strv_length ((char **) names); i-- > 0;)
    if (!g_cancellable_is_cancelled (cancellable) && follows (&search, names[i]))
      for (int point = 0; point < DS_N_POINTS; point++)
        ds_sizes_set (search.free[point], names[i], -1);
  for (; *names && !g_cancellable_is_cancelled (cancellable); names++)
    walk (&search, *names);
  for (int point = 0; point < DS_N_POINTS; point++)
    ds_sizes_free (search.free[point]);
}

/* 0 unless the shape is static. */
static double
count_elements (const DsAnalysis *analysis, const DsTensor *tensor)
{
  double count = 1;

  for (int axis = 0; axis < ds_analysis_get_rank (analysis, tensor); axis++)
    {
      gint64 size;

      ds_analysis_get_dim (analysis, tensor, axis, &size);
      count *= (double) MAX (size, 0);
    }
  return count;
}

static void
warn_of_largest (GPtrArray *warnings, const DsAnalysis *analysis)
{
  const DsModel *model = ds_analysis_get_model (analysis);
  const DsTensor *largest = NULL;
  double most = G_MAXINT32;

  for (guint i = 0; i < model->n_tensors; i++)
    if (ds_analysis_is_live (analysis, model->tensors[i]->graph)
        && count_elements (analysis, model->tensors[i]) > most)
      {
        largest = model->tensors[i];
        most = count_elements (analysis, largest);
      }
  if (!largest)
    return;

  g_autofree char *shape = ds_analysis_format_shape (analysis, largest);

  g_ptr_array_add (
      warnings,
      g_strdup_printf (
          _ ("At MAX, “%s” has the shape %s. That is 2^31 elements or more, which TensorRT may refuse."),
          largest->name, shape));
}

static const DsNode *
find_first_with (const DsAnalysis *analysis, DsStatus status)
{
  const DsModel *model = ds_analysis_get_model (analysis);

  for (guint i = 0; i < model->n_nodes && ds_analysis_count (analysis, status) > 0; i++)
    for (guint k = 0; k < model->nodes[i]->n_outputs; k++)
      {
        const DsTensor *output = model->nodes[i]->outputs[k];

        if (output && ds_analysis_is_live (analysis, output->graph)
            && ds_analysis_get_status (analysis, output) == status)
          return model->nodes[i];
      }
  return NULL;
}

void
ds_warn_of_tensors (GPtrArray *warnings, const DsAnalysis *largest)
{
  const DsNode *data = find_first_with (largest, DS_STATUS_DATA_DEPENDENT);
  const DsNode *lost = find_first_with (largest, DS_STATUS_UNKNOWN);

  warn_of_largest (warnings, largest);
  if (data)
    /* Translators: a node, and its operator. */
    g_ptr_array_add (
        warnings, g_strdup_printf (
                      _ ("From %s (%s) on, sizes depend on the data, and the profile does not bound them."),
                      data->name, data->op));
  if (lost)
    /* Translators: a node, and its operator. */
    g_ptr_array_add (
        warnings,
        g_strdup_printf (_ ("From %s (%s) on, shapes are unknown, so the sizes could not be checked there."),
                         lost->name, lost->op));
}
