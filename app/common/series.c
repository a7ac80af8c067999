/* Inputs or outputs that differ only by an index. */
#include "series.h"

/* Fewer are quicker to read one by one. */
#define SHORTEST_SERIES 4

/* The tensors of one type and shape whose names are alike. */
typedef struct Family Family;
struct Family
{
  char *type;
  guint first, last, count;
  Family *leader;
  GPtrArray *series;
};

static void
family_free (gpointer family)
{
  g_free (((Family *) family)->type);
  g_free (family);
}

static char *
describe (const DsAnalysis *analysis, const DsTensor *tensor)
{
  const char *type = ds_analysis_get_type_name (analysis, tensor);
  g_autofree char *shape = ds_analysis_format_shape (analysis, tensor);

  return g_strdup_printf ("%d %s%s", ds_tensor_get_role (tensor), type != NULL ? type : "", shape);
}

/* The separator before an index goes with it, since exporters number their names as key, key.3, key.7. */
static char *
make_key (const char *type, const char *name)
{
  GString *key = g_string_append_c (g_string_new (type), '\n');

  for (; *name != '\0'; name++)
    if (!g_ascii_isdigit (name[0]) && !(g_ascii_ispunct (name[0]) && g_ascii_isdigit (name[1])))
      g_string_append_c (key, *name);
  return g_string_free (key, FALSE);
}

/* Families that take turns, as the keys and values of a cache do, are one series. */
static void
choose_leaders (Family **families, guint count)
{
  g_autoptr (GHashTable) latest = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < count; i++)
    {
      Family *family = families[i], *other = g_hash_table_lookup (latest, family->type);

      if (family->first != i || family->count < 2)
        continue;
      if (other != NULL && other->count == family->count && other->last > i)
        family->leader = other;
      else
        g_hash_table_insert (latest, family->type, family);
    }
}

GPtrArray *
ds_list_series (const DsAnalysis *analysis, const DsTensor *const *tensors, guint count)
{
  g_autoptr (GHashTable) by_key = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, family_free);
  g_autofree Family **families = g_new (Family *, count);
  g_autofree guint *sizes = g_new0 (guint, count); /* of each leader's series, at its first place */
  GPtrArray *list = g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);

  for (guint i = 0; i < count; i++)
    {
      g_autofree char *type = describe (analysis, tensors[i]);
      g_autofree char *key = make_key (type, ds_tensor_get_name (tensors[i]));

      families[i] = g_hash_table_lookup (by_key, key);
      if (families[i] == NULL)
        {
          families[i] = g_new (Family, 1);
          *families[i] = (Family){ g_steal_pointer (&type), i, .leader = families[i] };
          g_hash_table_insert (by_key, g_steal_pointer (&key), families[i]);
        }
      families[i]->last = i;
      families[i]->count++;
    }
  choose_leaders (families, count);

  for (guint i = 0; i < count; i++)
    sizes[families[i]->leader->first]++;
  for (guint i = 0; i < count; i++)
    {
      Family *leader = families[i]->leader;

      if (leader->series == NULL || sizes[leader->first] < SHORTEST_SERIES)
        g_ptr_array_add (list, leader->series = g_ptr_array_new ());
      g_ptr_array_add (leader->series, (gpointer) tensors[i]);
    }
  return list;
}

GPtrArray *
ds_find_series (const DsAnalysis *analysis, const DsTensor *tensor)
{
  const DsGraph *graph = ds_tensor_get_graph (tensor);
  guint count;
  const DsTensor *const *tensors = ds_tensor_get_producer (tensor) == NULL
                                       ? ds_graph_get_inputs (graph, &count)
                                       : ds_graph_get_outputs (graph, &count);
  g_autoptr (GPtrArray) list = ds_list_series (analysis, tensors, count);
  GPtrArray *alone;

  for (guint i = 0; i < list->len; i++)
    if (g_ptr_array_find (list->pdata[i], tensor, NULL))
      return g_ptr_array_ref (list->pdata[i]);
  alone = g_ptr_array_new ();
  g_ptr_array_add (alone, (gpointer) tensor);
  return alone;
}

char *
ds_series_format_name (const GPtrArray *series)
{
  return g_strjoin (" … ", ds_tensor_get_name (series->pdata[0]),
                    series->len > 1 ? ds_tensor_get_name (series->pdata[series->len - 1]) : NULL, NULL);
}
