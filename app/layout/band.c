/* Describes a band to graphviz, or arranges it without. */
#include "band.h"

enum
{
  SWEEPS = 5,
};

DsSpan
ds_band_get_links (const DsScene *scene, const DsBand *band)
{
  guint first = ds_scene_rank (scene, band->ranks.first)->links.first;

  return (DsSpan){ first, ds_scene_rank (scene, ds_span_end (band->ranks) - 1)->links.first - first };
}

/* DOT counts in inches, and must not follow the locale. */
static void
append_inches (GString *dot, double points)
{
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_string_append (dot, g_ascii_formatd (number, sizeof number, "%.3f", points / 72));
}

char *
ds_band_to_dot (const DsScene *scene, const DsBand *band)
{
  GString *dot = g_string_new ("digraph{splines=none;node[shape=box,label=\"\",fixedsize=true];nodesep=");
  DsSpan links = ds_band_get_links (scene, band);
  guint base = band->slots.first;

  append_inches (dot, DS_SLOT_SPACING);
  g_string_append (dot, ";\n");
  for (guint r = band->ranks.first; r < ds_span_end (band->ranks); r++)
    {
      DsSpan slots = ds_scene_rank (scene, r)->slots;

      g_string_append (dot, "{rank=same;");
      for (guint i = slots.first; i < ds_span_end (slots); i++)
        {
          g_string_append_printf (dot, "%u[width=", i - base);
          append_inches (dot, ds_scene_slot (scene, i)->width);
          g_string_append (dot, "];");
        }
      g_string_append (dot, "}\n");
    }
  for (guint i = links.first; i < ds_span_end (links); i++)
    {
      const DsLink *link = ds_scene_link (scene, i);

      g_string_append_printf (dot, "%u->%u[weight=%u];\n", link->from - base, link->to - base, link->weight);
    }
  g_string_append (dot, "}\n");
  return g_string_free (dot, FALSE);
}

static int
compare_by_x (gconstpointer a, gconstpointer b, gpointer data)
{
  const double *xs = data;
  double one = xs[*(const guint *) a];
  double other = xs[*(const guint *) b];

  return (one > other) - (one < other);
}

guint *
ds_order_by_x (const double *xs, guint count)
{
  guint *order = g_new (guint, count);

  for (guint i = 0; i < count; i++)
    order[i] = i;
  g_qsort_with_data (order, (int) count, sizeof (guint), compare_by_x, (gpointer) xs);
  return order;
}

/* Slots that touch, and so move as one. Its shift is the mean of what its members wish for. */
typedef struct
{
  guint count;
  double shift;
} Cluster;

void
ds_rank_separate (const DsScene *scene, const DsRank *rank, double *xs)
{
  guint count = rank->slots.count;
  g_autofree guint *order = ds_order_by_x (xs, count);
  g_autofree Cluster *clusters = g_new (Cluster, count);
  guint n_clusters = 0;
  double edge = 0;

  /* Packs the slots side by side, and merges each into the cluster on its left while they would overlap. */
  for (guint i = 0; i < count; i++)
    {
      double width = ds_scene_slot (scene, rank->slots.first + order[i])->width;
      double packed = edge + width / 2;
      Cluster cluster = { 1, xs[order[i]] - packed };

      xs[order[i]] = packed;
      edge += width + DS_SLOT_SPACING;
      while (n_clusters > 0 && clusters[n_clusters - 1].shift > cluster.shift)
        {
          Cluster left = clusters[--n_clusters];
          guint both = left.count + cluster.count;

          cluster = (Cluster){ both, (left.shift * left.count + cluster.shift * cluster.count) / both };
        }
      clusters[n_clusters++] = cluster;
    }

  for (guint c = 0, i = 0; c < n_clusters; c++)
    for (guint k = 0; k < clusters[c].count; k++)
      xs[order[i++]] += clusters[c].shift;
}

/* Moves each slot of a rank towards what it is linked to in the rank above, or in the one below. */
static void
follow_links (const DsScene *scene, const DsBand *band, guint r, gboolean from_above, double *xs)
{
  const DsRank *rank = ds_scene_rank (scene, r);
  DsSpan links = ds_scene_rank (scene, from_above ? r - 1 : r)->links;
  g_autofree double *weights = g_new0 (double, rank->slots.count);

  for (guint i = links.first; i < ds_span_end (links); i++)
    {
      const DsLink *link = ds_scene_link (scene, i);
      guint moved = from_above ? link->to : link->from;
      guint fixed = from_above ? link->from : link->to;
      double *weight = &weights[moved - rank->slots.first];
      double *x = &xs[moved - band->slots.first];

      *weight += link->weight;
      *x += (xs[fixed - band->slots.first] - *x) * link->weight / *weight;
    }
  ds_rank_separate (scene, rank, xs + (rank->slots.first - band->slots.first));
}

double *
ds_band_arrange_plainly (const DsScene *scene, const DsBand *band)
{
  double *xs = g_new0 (double, band->slots.count);
  guint last = ds_span_end (band->ranks) - 1;

  ds_rank_separate (scene, ds_scene_rank (scene, band->ranks.first), xs);
  for (int sweep = 0; sweep < SWEEPS; sweep++)
    for (guint step = 1; step < band->ranks.count; step++)
      {
        gboolean downwards = sweep % 2 == 0;

        follow_links (scene, band, downwards ? band->ranks.first + step : last - step, downwards, xs);
      }
  return xs;
}
