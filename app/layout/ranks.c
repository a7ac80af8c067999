/* Fills the ranks with slots and the gaps with links, stacks them, and cuts them into bands. */
#include "stages.h"

#include <math.h>

enum
{
  LANE_WIDTH = 2,
  STEM = 6,         /* between a box and its label */
  FORKED_STEM = 20, /* the same, where there are several labels to spread */
  NARROWEST_GAP = 24,
  WIDEST_GAP = 110,
  SMALLEST_BAND = 100, /* slots */
  LARGEST_BAND = 300,
};

enum
{
  WEIGHT_SIDE = 1,
  WEIGHT_ONLY = 2, /* between a lane and a box that has no other link on that side */
  WEIGHT_PLAIN = 3,
  WEIGHT_LANE = 24,
  WEIGHT_TRUNK = 100,
};

static double
stem_of (const DsBox *box)
{
  return (box->outlets.count > 1 ? FORKED_STEM : STEM) + ds_box_get_stack_height (box);
}

static double
width_with_labels (const DsScene *scene, const DsBox *box)
{
  double labels = 0;

  for (guint i = box->outlets.first; i < ds_span_end (box->outlets); i++)
    labels += ds_scene_outlet (scene, i)->width;
  return fmax (box->area.width, labels);
}

/* The edges of an outlet share one lane, which reaches the rank above the farthest of them. */
static guint *
measure_lanes (const DsScene *scene)
{
  guint *lengths = g_new0 (guint, scene->outlets->len);

  for (guint i = 0; i < scene->edges->len; i++)
    {
      const DsEdge *edge = ds_scene_edge (scene, i);
      const DsBox *source = ds_scene_box (scene, ds_scene_outlet (scene, edge->outlet)->box);

      lengths[edge->outlet] =
          MAX (lengths[edge->outlet], ds_scene_box (scene, edge->box)->rank - source->rank - 1);
    }
  return lengths;
}

/* Gives each rank the start of its slots, and leaves their count at 0 for add_slot() to raise. */
static void
reserve_slots (DsScene *scene, const guint *lane_lengths)
{
  guint total = 0;

  for (guint i = 0; i < scene->boxes->len; i++)
    g_array_set_size (scene->ranks, MAX (scene->ranks->len, ds_scene_box (scene, i)->rank + 1));
  for (guint i = 0; i < scene->boxes->len; i++)
    {
      const DsBox *box = ds_scene_box (scene, i);

      ds_scene_rank (scene, box->rank)->slots.count++;
      for (guint outlet = box->outlets.first; outlet < ds_span_end (box->outlets); outlet++)
        for (guint step = 1; step <= lane_lengths[outlet]; step++)
          ds_scene_rank (scene, box->rank + step)->slots.count++;
    }
  for (guint i = 0; i < scene->ranks->len; i++)
    {
      DsSpan *slots = &ds_scene_rank (scene, i)->slots;
      guint count = slots->count;

      *slots = (DsSpan){ total, 0 };
      total += count;
    }
  g_array_set_size (scene->slots, total);
}

static guint
add_slot (DsScene *scene, DsSlot slot)
{
  DsSpan *slots = &ds_scene_rank (scene, slot.rank)->slots;
  guint index = slots->first + slots->count++;

  *ds_scene_slot (scene, index) = slot;
  return index;
}

static void
add_link (DsScene *scene, guint outlet, guint from, guint to)
{
  guint upper = ds_scene_slot (scene, from)->box;
  guint lower = ds_scene_slot (scene, to)->box;
  DsLink link = { outlet, from, to, WEIGHT_SIDE };

  if (upper == DS_NONE && lower == DS_NONE)
    link.weight = WEIGHT_LANE;
  else if (upper != DS_NONE && lower != DS_NONE)
    link.weight = WEIGHT_PLAIN;
  ds_scene_slot (scene, from)->n_leaving++;
  ds_scene_slot (scene, to)->n_arriving++;
  g_array_append_val (scene->links, link);
}

static void
add_links (DsScene *scene, const guint *lane_lengths)
{
  g_autoptr (GArray) lane = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < scene->edges->len; i++)
    {
      const DsEdge *edge = ds_scene_edge (scene, i);
      const DsBox *source = ds_scene_box (scene, ds_scene_outlet (scene, edge->outlet)->box);
      const DsBox *target = ds_scene_box (scene, edge->box);

      if (i == 0 || ds_scene_edge (scene, i - 1)->outlet != edge->outlet)
        {
          g_array_set_size (lane, 0);
          g_array_append_val (lane, source->slot);
          for (guint step = 1; step <= lane_lengths[edge->outlet]; step++)
            {
              guint slot =
                  add_slot (scene, (DsSlot){ DS_NONE, edge->outlet, source->rank + step, 0, LANE_WIDTH });

              add_link (scene, edge->outlet, g_array_index (lane, guint, step - 1), slot);
              g_array_append_val (lane, slot);
            }
        }
      add_link (scene, edge->outlet, g_array_index (lane, guint, target->rank - source->rank - 1),
                target->slot);
    }
}

static int
compare_links (gconstpointer a, gconstpointer b)
{
  const DsLink *one = a;
  const DsLink *other = b;

  return (one->from > other->from) - (one->from < other->from);
}

static void
sort_links_into_ranks (DsScene *scene)
{
  guint next = 0;

  g_array_sort (scene->links, compare_links);
  for (guint i = 0; i < scene->ranks->len; i++)
    {
      DsRank *rank = ds_scene_rank (scene, i);

      rank->links.first = next;
      while (next < scene->links->len && ds_scene_link (scene, next)->from < ds_span_end (rank->slots))
        next++;
      rank->links.count = next - rank->links.first;
    }
}

static void
weigh_only_links (DsScene *scene)
{
  for (guint i = 0; i < scene->links->len; i++)
    {
      DsLink *link = ds_scene_link (scene, i);
      const DsSlot *from = ds_scene_slot (scene, link->from);

      if ((from->box != DS_NONE ? from->n_leaving : ds_scene_slot (scene, link->to)->n_arriving) == 1)
        link->weight = MAX (link->weight, WEIGHT_ONLY);
    }
}

/* The eye follows the longest path, so that one should be straight. */
static void
weigh_trunk (DsScene *scene)
{
  g_autofree guint *lengths = g_new0 (guint, scene->slots->len);
  g_autofree DsLink **arrivals = g_new0 (DsLink *, scene->slots->len);
  DsLink *last = NULL;

  for (guint i = 0; i < scene->links->len; i++)
    {
      DsLink *link = ds_scene_link (scene, i);
      guint length = lengths[link->from] + (link->weight == WEIGHT_PLAIN);

      if (arrivals[link->to] != NULL && length <= lengths[link->to])
        continue;
      lengths[link->to] = length;
      arrivals[link->to] = link;
      if (last == NULL || length >= lengths[last->to])
        last = link;
    }
  for (DsLink *link = last; link != NULL; link = arrivals[link->from])
    link->weight = MAX (link->weight, WEIGHT_TRUNK);
}

static void
stack_rank (DsScene *scene, DsRank *rank, double y)
{
  rank->y = y;
  for (guint i = rank->slots.first; i < ds_span_end (rank->slots); i++)
    {
      const DsSlot *slot = ds_scene_slot (scene, i);

      if (slot->box == DS_NONE)
        continue;

      DsBox *box = ds_scene_box (scene, slot->box);
      double bottom = y + box->area.height;

      box->area.y = y;
      for (guint k = box->outlets.first; k < ds_span_end (box->outlets); k++)
        ds_scene_outlet (scene, k)->y = bottom + stem_of (box);
      if (box->outlets.count > 0)
        bottom += stem_of (box) + DS_LABEL_HEIGHT;
      rank->height = fmax (rank->height, bottom - y);
    }
}

static double
measure_rank (const DsScene *scene, const DsRank *rank)
{
  double width = 0;

  for (guint i = rank->slots.first; i < ds_span_end (rank->slots); i++)
    width += ds_scene_slot (scene, i)->width + DS_SLOT_SPACING;
  return width;
}

/* Links that fork or join need height, and the more so the farther they may have to go sideways. */
static double
choose_gap (const DsScene *scene, const DsRank *above, const DsRank *below)
{
  double forks = fmax (0, (double) above->links.count - MIN (above->slots.count, below->slots.count));
  double reach = fmax (measure_rank (scene, above), measure_rank (scene, below));

  if (above->links.count <= 1)
    return NARROWEST_GAP;
  return round (fmin (NARROWEST_GAP + 4 + 4 * forks + reach * (forks > 0 ? 0.03 : 0.01), WIDEST_GAP));
}

static void
stack_ranks (DsScene *scene)
{
  double bottom = 0;

  for (guint i = 0; i < scene->ranks->len; i++)
    {
      DsRank *rank = ds_scene_rank (scene, i);

      stack_rank (scene, rank, i > 0 ? bottom + choose_gap (scene, rank - 1, rank) : 0);
      bottom = rank->y + rank->height;
    }
  scene->bounds.height = bottom;
}

/* The last rank of the band that starts at `first`: the one with the fewest links below it. */
static guint
choose_cut (const DsScene *scene, guint first)
{
  guint start = ds_scene_rank (scene, first)->slots.first;
  guint best = DS_NONE;

  if (scene->slots->len - start <= LARGEST_BAND)
    return scene->ranks->len - 1;

  for (guint i = first;; i++)
    {
      const DsRank *rank = ds_scene_rank (scene, i);
      guint size = ds_span_end (rank->slots) - start;

      if (size > LARGEST_BAND)
        return best != DS_NONE ? best : MAX (i, first + 1) - 1;
      if (size >= SMALLEST_BAND
          && (best == DS_NONE || rank->links.count < ds_scene_rank (scene, best)->links.count))
        best = i;
    }
}

static void
cut_bands (DsScene *scene)
{
  for (guint first = 0; first < scene->ranks->len;)
    {
      guint last = choose_cut (scene, first);
      guint start = ds_scene_rank (scene, first)->slots.first;
      DsBand band = { { first, last + 1 - first },
                      { start, ds_span_end (ds_scene_rank (scene, last)->slots) - start } };

      g_array_append_val (scene->bands, band);
      first = last + 1;
    }
}

void
ds_scene_add_ranks (DsScene *scene)
{
  g_autofree guint *lane_lengths = measure_lanes (scene);

  reserve_slots (scene, lane_lengths);
  for (guint i = 0; i < scene->boxes->len; i++)
    {
      DsBox *box = ds_scene_box (scene, i);

      box->slot = add_slot (scene, (DsSlot){ i, DS_NONE, box->rank, 0, width_with_labels (scene, box) });
    }
  add_links (scene, lane_lengths);
  sort_links_into_ranks (scene);
  weigh_only_links (scene);
  weigh_trunk (scene);
  stack_ranks (scene);
  cut_bands (scene);
}
