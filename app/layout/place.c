/* Turns the arrangement of a band into the x's of its boxes, labels and links. */
#include "band.h"

#include <math.h>

enum
{
  WIDEST_ROOM = 640,
  PORT_SPACING = 18,
  CORNER = 12,
  FAN_WAYS = 3,
};

/* The x of the heaviest link's end in a rank, where the trunk enters or leaves it. */
static double
trunk_x (const DsScene *scene, guint r, gboolean entering)
{
  const DsRank *rank = ds_scene_rank (scene, r);
  gboolean from_above = entering ? r > 0 : r > 0 && rank->links.count == 0;
  DsSpan links = from_above ? ds_scene_rank (scene, r - 1)->links : rank->links;
  guint slot = rank->slots.first;
  guint heaviest = 0;

  for (guint i = links.first; i < ds_span_end (links); i++)
    {
      const DsLink *link = ds_scene_link (scene, i);

      if (link->weight > heaviest)
        {
          heaviest = link->weight;
          slot = from_above ? link->to : link->from;
        }
    }
  return rank->slots.count > 0 ? ds_scene_slot (scene, slot)->x : 0;
}

static gboolean
is_bottleneck (const DsScene *scene, guint r)
{
  return ds_scene_rank (scene, r)->slots.count == 1;
}

/* Whether all that lies between two bottlenecks is branches side by side, with no trunk among them. */
static gboolean
is_fan (const DsScene *scene, guint first, guint last)
{
  return first > 0 && last + 1 < scene->ranks->len && is_bottleneck (scene, first - 1)
         && is_bottleneck (scene, last + 1) && ds_scene_rank (scene, last)->links.count >= FAN_WAYS;
}

static void
centre_ranks (DsScene *scene, guint first, guint last)
{
  guint start = ds_scene_rank (scene, first)->slots.first;
  guint end = ds_span_end (ds_scene_rank (scene, last)->slots);
  double left = trunk_x (scene, first, TRUE);
  double right = trunk_x (scene, last, FALSE);

  if (is_fan (scene, first, last))
    for (guint i = start; i < end; i++)
      {
        left = fmin (left, ds_scene_slot (scene, i)->x);
        right = fmax (right, ds_scene_slot (scene, i)->x);
      }
  for (guint i = start; i < end; i++)
    ds_scene_slot (scene, i)->x = round (ds_scene_slot (scene, i)->x - (left + right) / 2);
}

/* Each band centres its own trunk on 0, so that it fits its neighbours without waiting for them. So does each
 * stretch between ranks of one slot, or else blocks that lean to one side would add up to a slant. */
static void
set_slots (DsScene *scene, const DsBand *band, const double *arrangement)
{
  g_autofree double *xs = g_memdup2 (arrangement, band->slots.count * sizeof (double));
  guint end = ds_span_end (band->ranks);

  for (guint r = band->ranks.first; r < end; r++)
    {
      const DsRank *rank = ds_scene_rank (scene, r);

      ds_rank_separate (scene, rank, xs + (rank->slots.first - band->slots.first));
    }
  for (guint i = 0; i < band->slots.count; i++)
    ds_scene_slot (scene, band->slots.first + i)->x = xs[i];

  for (guint first = band->ranks.first, last = first; last < end; last++)
    if (last + 1 == end || is_bottleneck (scene, last) || is_bottleneck (scene, last + 1))
      {
        centre_ranks (scene, first, last);
        first = last + 1;
      }
}

/* The x of the `i`th of `count` ports on a side of the box. */
static double
port_x (const DsBox *box, guint i, guint count)
{
  double spacing = fmin (PORT_SPACING, (box->area.width - 2 * CORNER) / count);

  return box->area.x + box->area.width / 2 + (i - (count - 1) / 2.0) * spacing;
}

/* Until it is placed, an outlet's x is where it would like to be: above the middle of its links' ends. */
static void
aim_outlets (DsScene *scene, const DsRank *rank)
{
  guint seen = 0; /* links of the same outlet, which are together */

  for (guint i = rank->links.first; i < ds_span_end (rank->links); i++)
    {
      const DsLink *link = ds_scene_link (scene, i);

      if (ds_scene_slot (scene, link->from)->box == DS_NONE)
        continue;

      DsOutlet *outlet = ds_scene_outlet (scene, link->outlet);
      seen = i > rank->links.first && link[-1].outlet == link->outlet ? seen + 1 : 1;
      outlet->x += (ds_scene_slot (scene, link->to)->x - outlet->x) / seen;
    }
}

static void
place_box (DsScene *scene, const DsSlot *slot, double spare)
{
  DsBox *box = ds_scene_box (scene, slot->box);
  guint count = box->outlets.count;
  g_autofree double *aims = g_new (double, count);
  double left = slot->x;

  box->area.x = slot->x - box->area.width / 2;
  for (guint i = 0; i < count; i++)
    {
      aims[i] = ds_scene_outlet (scene, box->outlets.first + i)->x;
      left -= ds_scene_outlet (scene, box->outlets.first + i)->width / 2;
    }

  g_autofree guint *order = ds_order_by_x (aims, count);
  for (guint i = 0; i < count; i++)
    {
      DsOutlet *outlet = ds_scene_outlet (scene, box->outlets.first + order[i]);

      outlet->root_x = port_x (box, i, count);
      outlet->x = left + outlet->width / 2;
      outlet->room = count > 1 ? outlet->width - 4 : fmin (slot->width + 2 * spare, WIDEST_ROOM);
      left += outlet->width;
    }
}

/* How far a label may spill out of `slot` towards `other`, which may spill as well unless it is a lane. */
static double
spare_between (const DsSlot *slot, const DsSlot *other)
{
  double gap = fabs (slot->x - other->x) - (slot->width + other->width) / 2 - 6;

  return other->box == DS_NONE ? gap : gap / 2;
}

static void
place_rank (DsScene *scene, DsRank *rank)
{
  guint count = rank->slots.count;
  g_autofree double *xs = g_new (double, count);

  for (guint i = 0; i < count; i++)
    xs[i] = ds_scene_slot (scene, rank->slots.first + i)->x;

  g_autofree guint *order = ds_order_by_x (xs, count);
  for (guint i = 0; i < count; i++)
    {
      const DsSlot *slot = ds_scene_slot (scene, rank->slots.first + order[i]);
      double spare = WIDEST_ROOM;

      if (i > 0)
        spare = fmin (spare, spare_between (slot, ds_scene_slot (scene, rank->slots.first + order[i - 1])));
      else
        rank->left = slot->x - slot->width / 2;
      if (i + 1 < count)
        spare = fmin (spare, spare_between (slot, ds_scene_slot (scene, rank->slots.first + order[i + 1])));
      else
        rank->right = slot->x + slot->width / 2;
      if (slot->box != DS_NONE)
        place_box (scene, slot, spare);
    }
  rank->placed = TRUE;
}

static int
compare_arrivals (gconstpointer a, gconstpointer b)
{
  const DsLink *one = *(const DsLink *const *) a;
  const DsLink *other = *(const DsLink *const *) b;

  if (one->to != other->to)
    return one->to < other->to ? -1 : 1;
  return (one->from_x > other->from_x) - (one->from_x < other->from_x);
}

/* Spreads links over the top of their box in the order of their sources. One that can come straight down
 * does, and the others make way on both sides of it. */
static void
spread_arrivals (const DsBox *box, DsLink **links, guint count)
{
  double shift = 0;

  for (guint i = 0; i < count; i++)
    {
      double needed = links[i]->from_x - port_x (box, i, count);

      if (port_x (box, 0, count) + needed >= box->area.x + CORNER
          && port_x (box, count - 1, count) + needed <= box->area.x + box->area.width - CORNER)
        shift = needed;
    }
  for (guint i = 0; i < count; i++)
    links[i]->to_x = port_x (box, i, count) + shift;
}

static void
place_links (DsScene *scene, const DsRank *rank)
{
  g_autoptr (GPtrArray) sorted = g_ptr_array_new ();

  for (guint i = rank->links.first; i < ds_span_end (rank->links); i++)
    {
      DsLink *link = ds_scene_link (scene, i);
      const DsSlot *from = ds_scene_slot (scene, link->from);

      link->from_x = from->box != DS_NONE ? ds_scene_outlet (scene, link->outlet)->x : from->x;
      link->to_x = ds_scene_slot (scene, link->to)->x;
      g_ptr_array_add (sorted, link);
    }

  g_ptr_array_sort (sorted, compare_arrivals);

  DsLink **links = (DsLink **) sorted->pdata;
  for (guint first = 0, end = 0; first < sorted->len; first = end)
    {
      guint box = ds_scene_slot (scene, links[first]->to)->box;

      while (end < sorted->len && links[end]->to == links[first]->to)
        end++;
      if (box != DS_NONE)
        spread_arrivals (ds_scene_box (scene, box), links + first, end - first);
    }
}

static void
widen_bounds (DsRect *bounds, const DsRank *rank)
{
  double right = fmax (bounds->x + bounds->width, rank->right);

  bounds->x = fmin (bounds->x, rank->left);
  bounds->width = right - bounds->x;
}

void
ds_scene_place_band (DsScene *scene, guint index, const double *arrangement)
{
  const DsBand *band = ds_scene_band (scene, index);
  guint end = ds_span_end (band->ranks);

  set_slots (scene, band, arrangement);
  for (guint r = band->ranks.first; r < end; r++)
    {
      DsRank *rank = ds_scene_rank (scene, r);

      /* The last rank cannot look at the next band, which may or may not be placed. */
      if (r + 1 < end)
        aim_outlets (scene, rank);
      place_rank (scene, rank);
      widen_bounds (&scene->bounds, rank);
    }
  for (guint r = MAX (band->ranks.first, 1) - 1; r < end; r++)
    if (ds_scene_is_linked (scene, r))
      place_links (scene, ds_scene_rank (scene, r));
  scene->n_placed++;
}
