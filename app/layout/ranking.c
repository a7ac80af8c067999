/* Puts each box in a rank, and cuts the edges that would be too long to follow into pairs of stubs. */
#include "stages.h"

enum
{
  FEW_INPUTS = 6,
  LITTLE_SLACK = 2,  /* ranks */
  LONGEST_EDGE = 64, /* ranks */
  HUB_FAN_OUT = 8,
  LONGEST_HUB_EDGE = 8,
  BUS_STOP_SPACING = 4,
  LANES_PER_BOX = 4,
  LANES_FOR_FREE = 2000,
};

static guint
source_of (const DsScene *scene, const DsEdge *edge)
{
  return ds_scene_outlet (scene, edge->outlet)->box;
}

/* Only a graph with a cycle has others. */
static gboolean
is_forward (const DsScene *scene, const DsEdge *edge)
{
  return source_of (scene, edge) < edge->box;
}

/* Moves each box below all that it uses. A backward edge needs only a rank above its end, for its stub. */
static void
push_boxes_down (DsScene *scene)
{
  for (guint i = 0; i < scene->edges->len; i++)
    {
      DsBox *target = ds_scene_box (scene, ds_scene_edge (scene, i)->box);

      target->rank = MAX (target->rank, 1);
    }

  for (guint i = 0; i < scene->edges->len; i++)
    {
      const DsEdge *edge = ds_scene_edge (scene, i);
      DsBox *target = ds_scene_box (scene, edge->box);

      if (is_forward (scene, edge))
        target->rank = MAX (target->rank, ds_scene_box (scene, source_of (scene, edge))->rank + 1);
    }
}

static guint
count_inputs (const DsScene *scene)
{
  guint count = 0;

  for (guint i = 0; i < scene->boxes->len; i++)
    count += ds_scene_box (scene, i)->kind == DS_BOX_INPUT;
  return count;
}

/* By box: whether a path leads to it from an input. */
static gboolean *
find_fed_boxes (const DsScene *scene)
{
  gboolean *fed = g_new0 (gboolean, scene->boxes->len);

  for (guint i = 0; i < scene->edges->len; i++)
    {
      const DsEdge *edge = ds_scene_edge (scene, i);

      fed[edge->box] |=
          fed[source_of (scene, edge)] || ds_scene_box (scene, source_of (scene, edge))->kind == DS_BOX_INPUT;
    }
  return fed;
}

/* Moves each box down to just above its first consumer. A few inputs stay at the top, where users look unless
 * they step through blocks, and
 * branches of nearly equal length start level. Outputs and dead ends hold nothing back: they follow. */
static void
sink_boxes (DsScene *scene)
{
  gboolean inputs_stay = count_inputs (scene) <= FEW_INPUTS && scene->steppings->len == 0;
  g_autofree gboolean *fed = find_fed_boxes (scene);
  g_autofree gboolean *holds_back = g_new (gboolean, scene->boxes->len);
  guint next = scene->edges->len;
  guint next_rank = 0;

  for (guint i = scene->boxes->len; i-- > 0;)
    {
      DsBox *box = ds_scene_box (scene, i);
      guint first_use = DS_NONE;

      for (; next > 0 && source_of (scene, ds_scene_edge (scene, next - 1)) == i; next--)
        {
          const DsEdge *edge = ds_scene_edge (scene, next - 1);

          if (is_forward (scene, edge) && holds_back[edge->box])
            first_use = MIN (first_use, ds_scene_box (scene, edge->box)->rank);
        }

      holds_back[i] = box->kind != DS_BOX_OUTPUT && (fed[i] || first_use != DS_NONE);
      if (first_use != DS_NONE && !(inputs_stay && box->kind == DS_BOX_INPUT)
          && (!fed[i] || first_use - 1 - box->rank > LITTLE_SLACK))
        box->rank = first_use - 1;

      /* What is connected to nothing that matters stays beside the next node in the graph's order. */
      if (holds_back[i])
        next_rank = box->rank;
      else if (box->rank == 0 && (box->node != NULL || box->group != NULL))
        box->rank = next_rank;
    }
}

/* In ranks, or DS_NONE if the edge goes backwards. */
static guint
length_of (const DsScene *scene, const DsEdge *edge)
{
  if (!is_forward (scene, edge))
    return DS_NONE;
  return ds_scene_box (scene, edge->box)->rank - ds_scene_box (scene, source_of (scene, edge))->rank;
}

/* Lanes are what makes a layout slow, so a graph with very many long edges draws only the shorter ones. */
static guint
choose_longest_edge (const DsScene *scene)
{
  guint64 allowed = (guint64) scene->boxes->len * LANES_PER_BOX + LANES_FOR_FREE;
  guint longest = LONGEST_EDGE;

  for (; longest > 2; longest /= 2)
    {
      guint64 lanes = 0;

      for (guint i = 0; i < scene->edges->len; i++)
        {
          guint length = length_of (scene, ds_scene_edge (scene, i));

          lanes += length <= longest ? length - 1 : 0;
        }
      if (lanes <= allowed)
        break;
    }
  return longest;
}

static guint
add_stub (DsScene *scene, DsBoxKind kind, guint outlet, guint rank, guint other_end)
{
  DsSpan tensors = ds_scene_outlet (scene, outlet)->tensors;

  return ds_scene_add_box (scene, (DsBox){ kind, .tensors = tensors, .other_end = other_end, .rank = rank });
}

/* `edges` are all those of one outlet. They share the upper stub, which leads to the first of them. */
static void
stub_long_edges (DsScene *scene, DsSpan edges, guint longest)
{
  gboolean has_upper_stub = FALSE;

  for (guint i = edges.first; i < ds_span_end (edges); i++)
    {
      DsEdge edge = *ds_scene_edge (scene, i);
      guint source = source_of (scene, &edge);

      if (length_of (scene, &edge) <= longest)
        continue;

      guint rank = ds_scene_box (scene, edge.box)->rank - 1;
      guint lower = add_stub (scene, DS_BOX_STUB_FROM, edge.outlet, rank, source);
      ds_scene_edge (scene, i)->outlet =
          ds_scene_add_outlet (scene, lower, ds_scene_box (scene, lower)->tensors);

      if (!has_upper_stub)
        {
          rank = ds_scene_box (scene, source)->rank + 1;
          edge.box = add_stub (scene, DS_BOX_STUB_TO, edge.outlet, rank, edge.box);
          g_array_append_val (scene->edges, edge);
          has_upper_stub = TRUE;
        }
    }
}

void
ds_scene_rank_boxes (DsScene *scene)
{
  push_boxes_down (scene);
  sink_boxes (scene);
  push_boxes_down (scene);

  guint longest = choose_longest_edge (scene);
  guint n_edges = scene->edges->len;
  for (DsSpan edges = { 0, 0 }; edges.first < n_edges; edges = (DsSpan){ ds_span_end (edges), 0 })
    {
      guint outlet = ds_scene_edge (scene, edges.first)->outlet;
      guint farthest = 0;

      for (; ds_span_end (edges) < n_edges && ds_scene_edge (scene, ds_span_end (edges))->outlet == outlet;
           edges.count++)
        farthest = MAX (farthest, length_of (scene, ds_scene_edge (scene, ds_span_end (edges))));

      /* Consumers that follow each other closely share one lane, however long it gets. */
      if (edges.count >= HUB_FAN_OUT && farthest / edges.count < BUS_STOP_SPACING)
        continue;

      /* A hub that needs stubs at all gets them at most of its consumers, so that those look alike. */
      gboolean is_hub = edges.count >= HUB_FAN_OUT && farthest > longest;
      stub_long_edges (scene, edges, is_hub ? MIN (longest, LONGEST_HUB_EDGE) : longest);
    }
  ds_scene_sort_edges (scene);
}
