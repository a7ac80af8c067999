/* Pairs two graphs the way that patience diff pairs two texts: first the nodes that are one of a kind, then
 * their neighbours, taking a looser likeness only once the closer ones find no more. */
#include "compare/diff/match.h"

#include "compare/diff/labels.h"

enum
{
  /* Each sweep may settle what the last left ambiguous. A limit keeps the work linear. */
  MOST_SWEEPS = 6,
};

struct DsPairing
{
  const DsGraph **graphs[2];
  const DsNode **nodes[2];
  const DsTensor **tensors[2];
};

/* Two tensors that stand in the same place, and which way to look from there. */
typedef struct
{
  const DsTensor *tensors[2];
  gboolean forward;
} Place;

typedef struct
{
  guint64 key;
  DsSide side;
  const DsNode *node;
} Candidate;

typedef struct
{
  DsPairing *pairing;
  DsModel *models[2];
  DsLabel *labels[2];
  guint64 *surroundings[2]; /* by node */
  GArray *candidates;

  /* Of the pair of graphs at hand. */
  const DsGraph *graphs[2];
  GArray *places;
  guint n_pairs;
} Matcher;

static gboolean
is_free (const Matcher *matcher, DsSide side, const DsNode *node)
{
  return node != NULL && node->graph == matcher->graphs[side]
         && matcher->pairing->nodes[side][node->id] == NULL && !ds_node_is_constant (node);
}

static gboolean
pair_tensors (DsPairing *pairing, const DsTensor *tensor, const DsTensor *other)
{
  if (tensor == NULL || other == NULL || pairing->tensors[0][tensor->id] != NULL
      || pairing->tensors[1][other->id] != NULL)
    return FALSE;
  pairing->tensors[0][tensor->id] = other;
  pairing->tensors[1][other->id] = tensor;
  return TRUE;
}

static void
add_place (Matcher *matcher, const DsTensor *tensor, const DsTensor *other, gboolean forward)
{
  Place place = { { tensor, other }, forward };

  if (tensor != NULL && other != NULL && (!forward || pair_tensors (matcher->pairing, tensor, other)))
    g_array_append_val (matcher->places, place);
}

static void
pair_nodes (Matcher *matcher, const DsNode *node, const DsNode *other)
{
  if (!is_free (matcher, 0, node) || !is_free (matcher, 1, other) || !g_str_equal (node->op, other->op)
      || !g_str_equal (node->domain, other->domain))
    return;
  matcher->pairing->nodes[0][node->id] = other;
  matcher->pairing->nodes[1][other->id] = node;
  matcher->n_pairs++;
  for (guint i = 0; i < MIN (node->n_outputs, other->n_outputs); i++)
    add_place (matcher, node->outputs[i], other->outputs[i], TRUE);
  for (guint i = 0; i < MIN (node->n_inputs, other->n_inputs); i++)
    add_place (matcher, node->inputs[i], other->inputs[i], FALSE);
}

/* Candidates. */

static void
propose (Matcher *matcher, DsSide side, const DsNode *node, guint64 key)
{
  Candidate candidate = { key, side, node };

  if (key != 0)
    g_array_append_val (matcher->candidates, candidate);
}

static int
compare_candidates (gconstpointer first, gconstpointer second)
{
  const Candidate *a = first, *b = second;

  if (a->key != b->key)
    return a->key < b->key ? -1 : 1;
  return (int) a->side - (int) b->side;
}

/* Pairs the candidates that are alone on their side with their key, or with `in_order` all that share one. */
static void
pair_candidates (Matcher *matcher, gboolean in_order)
{
  g_array_sort (matcher->candidates, compare_candidates);

  const Candidate *all = (const Candidate *) matcher->candidates->data;
  for (guint start = 0, end = 0; start < matcher->candidates->len; start = end)
    {
      guint counts[2] = { 0, 0 };

      while (end < matcher->candidates->len && all[end].key == all[start].key)
        counts[all[end++].side]++;
      if (in_order || (counts[0] == 1 && counts[1] == 1))
        for (guint i = 0; i < MIN (counts[0], counts[1]); i++)
          pair_nodes (matcher, all[start + i].node, all[start + counts[0] + i].node);
    }
  g_array_set_size (matcher->candidates, 0);
}

/* The same number for both tensors of a pair, and 0 for any other. */
static guint64
identify (const Matcher *matcher, DsSide side, const DsTensor *tensor)
{
  const DsTensor *partner = tensor != NULL ? matcher->pairing->tensors[side][tensor->id] : NULL;

  if (partner == NULL || ds_tensor_is_stored (tensor) || ds_tensor_is_stored (partner))
    return 0;
  return (side == DS_SIDE_MODEL ? tensor : partner)->id + 1;
}

/* Neighbours. */

static void
look_forward (Matcher *matcher, Place place, DsLikeness likeness)
{
  for (DsSide side = 0; side < 2; side++)
    for (guint i = 0; i < place.tensors[side]->n_consumers; i++)
      {
        const DsNode *node = place.tensors[side]->consumers[i];
        guint64 key = matcher->labels[side][node->id].by[likeness];

        if (!is_free (matcher, side, node))
          continue;
        for (guint j = 0; j < MIN (node->n_inputs, G_MAXUINT8) && likeness != DS_LIKENESS_OPERATOR; j++)
          key = ds_hash_mix (key, identify (matcher, side, node->inputs[j]));
        propose (matcher, side, node, key);
      }
  pair_candidates (matcher, FALSE);
}

static void
look_back (Matcher *matcher, Place place, DsLikeness likeness)
{
  const DsNode *node = place.tensors[0]->producer, *other = place.tensors[1]->producer;

  if (node != NULL && other != NULL
      && matcher->labels[0][node->id].by[likeness] == matcher->labels[1][other->id].by[likeness])
    pair_nodes (matcher, node, other);
}

/* Each likeness looks forward before it looks back, since that way all of a node's inputs have a say. */
static void
grow (Matcher *matcher, DsLikeness loosest)
{
  guint seen[2 * DS_N_LIKENESSES] = { 0 }; /* how many of the places each way has looked from */
  guint way = 0;

  while (way / 2 <= loosest)
    {
      if (seen[way] == matcher->places->len)
        {
          way++;
          continue;
        }

      Place place = g_array_index (matcher->places, Place, seen[way]++);
      if (place.forward == (way % 2 == 0))
        (place.forward ? look_forward : look_back) (matcher, place, way / 2);
      way = 0;
    }
}

/* Between two changes a node has no paired neighbour. It is then known by the last paired tensor before it.
 */
static void
bridge (Matcher *matcher, DsLikeness likeness, gboolean in_order)
{
  for (DsSide side = 0; side < 2; side++)
    for (guint i = 0; i < matcher->graphs[side]->n_nodes; i++)
      {
        const DsNode *node = matcher->graphs[side]->nodes[i];
        guint64 before = 0;

        if (!is_free (matcher, side, node))
          continue;
        for (guint j = 0; j < node->n_inputs && before == 0; j++)
          {
            const DsTensor *input = node->inputs[j];

            before = input != NULL && is_free (matcher, side, input->producer)
                         ? matcher->surroundings[side][input->producer->id]
                         : identify (matcher, side, input);
          }
        matcher->surroundings[side][node->id] = before;
        propose (matcher, side, node, ds_hash_mix (matcher->labels[side][node->id].by[likeness], before));
      }
  pair_candidates (matcher, in_order);
}

/* Anchors. */

static gboolean
have_same_names (const DsTensor *const *tensors, guint count, const DsTensor *const *others, guint n_others)
{
  for (guint i = 0; i < count && count == n_others; i++)
    if (g_strcmp0 (tensors[i] != NULL ? tensors[i]->name : NULL, others[i] != NULL ? others[i]->name : NULL)
        != 0)
      return FALSE;
  return count == n_others;
}

/* Where one model was made from the other, or no node came or went, nothing needs guessing. */
static void
anchor_known (Matcher *matcher)
{
  const DsGraph *graph = matcher->graphs[0], *other = matcher->graphs[1];
  gboolean is_same = graph->n_nodes == other->n_nodes;

  for (guint i = 0; i < graph->n_nodes; i++)
    {
      const DsNode *node = graph->nodes[i];

      pair_nodes (matcher, node, ds_model_map_node (matcher->models[1], node));
      is_same = is_same
                && have_same_names (node->outputs, node->n_outputs, other->nodes[i]->outputs,
                                    other->nodes[i]->n_outputs)
                && g_str_equal (node->name, other->nodes[i]->name);
    }
  for (guint i = 0; i < graph->n_nodes && is_same; i++)
    pair_nodes (matcher, graph->nodes[i], other->nodes[i]);
}

static void
anchor_weights (Matcher *matcher, gboolean by_name)
{
  for (DsSide side = 0; side < 2; side++)
    for (guint i = 0; i < matcher->graphs[side]->n_nodes; i++)
      {
        const DsNode *node = matcher->graphs[side]->nodes[i];
        const DsLabel *label = &matcher->labels[side][node->id];

        if (is_free (matcher, side, node))
          propose (matcher, side, node, by_name ? label->weight_names : label->weights);
      }
  pair_candidates (matcher, FALSE);
}

int *
ds_pair_ends (const DsTensor *const *ends, guint count, const DsTensor *const *others, guint n_others)
{
  g_autoptr (GHashTable) by_name = g_hash_table_new (g_str_hash, g_str_equal);
  g_autofree gboolean *is_taken = g_new0 (gboolean, n_others + 1);
  int *partners = g_new (int, count + 1);
  guint next = 0;

  /* A name may be listed twice, so those that have kept their place pair first. */
  for (guint i = n_others; i-- > 0;)
    if (i < count && g_str_equal (ends[i]->name, others[i]->name))
      is_taken[i] = TRUE;
    else
      g_hash_table_insert (by_name, (gpointer) others[i]->name, GUINT_TO_POINTER (i + 1));
  for (guint i = 0; i < count; i++)
    {
      gboolean has_stayed = i < n_others && g_str_equal (ends[i]->name, others[i]->name);

      partners[i] = has_stayed ? (int) i : GPOINTER_TO_INT (g_hash_table_lookup (by_name, ends[i]->name)) - 1;
      if (!has_stayed && g_hash_table_remove (by_name, ends[i]->name))
        is_taken[partners[i]] = TRUE;
    }

  /* An input with a default is a weight, whose position among the inputs means nothing. */
  for (guint i = 0; i < count; i++)
    {
      while (next < n_others
             && (is_taken[next] || (others[next]->producer == NULL && ds_tensor_is_stored (others[next]))))
        next++;
      if (partners[i] < 0 && next < n_others && (ends[i]->producer != NULL || !ds_tensor_is_stored (ends[i])))
        partners[i] = (int) next++;
    }
  return partners;
}

static void
anchor_ends (Matcher *matcher, const DsTensor *const *ends, guint count, const DsTensor *const *others,
             guint n_others, gboolean are_inputs)
{
  gboolean is_main = matcher->graphs[0]->owner == NULL;
  g_autofree int *partners = is_main ? ds_pair_ends (ends, count, others, n_others) : NULL;

  for (guint i = 0; i < (is_main ? count : MIN (count, n_others)); i++)
    {
      const DsTensor *other = !is_main ? others[i] : partners[i] >= 0 ? others[partners[i]] : NULL;

      if (!ds_tensor_is_stored (ends[i]) || !ds_tensor_is_stored (other))
        add_place (matcher, ends[i], other, are_inputs);
    }
}

/* Graphs. */

/* Constants go with the nodes that read them, and so do the ends of what was replaced. */
static void
pair_loose_ends (Matcher *matcher)
{
  for (guint i = 0; i < matcher->places->len; i++)
    {
      Place place = g_array_index (matcher->places, Place, i);

      if (place.tensors[0]->role != DS_ROLE_INPUT && place.tensors[1]->role != DS_ROLE_INPUT)
        pair_tensors (matcher->pairing, place.tensors[0], place.tensors[1]);
    }
}

static void
pair_own_nodes (Matcher *matcher)
{
  const DsGraph *graph = matcher->graphs[0], *other = matcher->graphs[1];

  g_array_set_size (matcher->places, 0);
  anchor_ends (matcher, graph->inputs, graph->n_inputs, other->inputs, other->n_inputs, TRUE);
  anchor_ends (matcher, graph->outputs, graph->n_outputs, other->outputs, other->n_outputs, FALSE);
  anchor_known (matcher);
  anchor_weights (matcher, FALSE);
  anchor_weights (matcher, TRUE);
  for (DsLikeness likeness = 0; likeness < DS_N_LIKENESSES; likeness++)
    for (guint sweep = 0, before = G_MAXUINT; sweep < MOST_SWEEPS && before != matcher->n_pairs; sweep++)
      {
        before = matcher->n_pairs;
        grow (matcher, likeness);
        if (likeness == DS_LIKENESS_CONTENTS)
          continue;
        for (DsLikeness closer = 0; closer <= likeness && before == matcher->n_pairs; closer++)
          bridge (matcher, closer, FALSE);
        for (DsLikeness closer = 0; closer < likeness && before == matcher->n_pairs; closer++)
          bridge (matcher, closer, TRUE);
      }
  pair_loose_ends (matcher);
}

static const DsGraph *
find_counterpart (const DsNode *node, guint index, const DsNode *other)
{
  const char *attribute = node->subgraphs[index]->attribute;

  if (index < other->n_subgraphs && g_strcmp0 (other->subgraphs[index]->attribute, attribute) == 0)
    return other->subgraphs[index];
  return attribute != NULL ? ds_node_find_subgraph (other, attribute) : NULL;
}

static void
pair_graphs (Matcher *matcher, const DsGraph *graph, const DsGraph *other)
{
  if (other == NULL || matcher->pairing->graphs[1][other->id] != NULL)
    return;
  matcher->pairing->graphs[0][graph->id] = other;
  matcher->pairing->graphs[1][other->id] = graph;
  matcher->graphs[0] = graph;
  matcher->graphs[1] = other;
  pair_own_nodes (matcher);
  for (guint i = 0; i < graph->n_nodes; i++)
    {
      const DsNode *node = graph->nodes[i], *partner = matcher->pairing->nodes[0][node->id];

      for (guint j = 0; partner != NULL && j < node->n_subgraphs; j++)
        pair_graphs (matcher, node->subgraphs[j], find_counterpart (node, j, partner));
    }
}

DsPairing *
ds_pairing_new (DsModel *model, DsModel *other)
{
  DsPairing *pairing = g_new0 (DsPairing, 1);
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (Candidate));
  g_autoptr (GArray) places = g_array_new (FALSE, FALSE, sizeof (Place));
  Matcher matcher = { pairing, { model, other }, .candidates = candidates, .places = places };

  for (DsSide side = 0; side < 2; side++)
    {
      DsModel *own = matcher.models[side];

      pairing->graphs[side] = g_new0 (const DsGraph *, own->n_graphs);
      pairing->nodes[side] = g_new0 (const DsNode *, own->n_nodes);
      pairing->tensors[side] = g_new0 (const DsTensor *, own->n_tensors);
      matcher.labels[side] = ds_labels_new (own);
      matcher.surroundings[side] = g_new0 (guint64, own->n_nodes);
    }
  pair_graphs (&matcher, model->graphs[0], other->graphs[0]);
  for (DsSide side = 0; side < 2; side++)
    {
      g_free (matcher.labels[side]);
      g_free (matcher.surroundings[side]);
    }
  return pairing;
}

void
ds_pairing_free (DsPairing *pairing)
{
  for (DsSide side = 0; side < 2; side++)
    {
      g_free (pairing->graphs[side]);
      g_free (pairing->nodes[side]);
      g_free (pairing->tensors[side]);
    }
  g_free (pairing);
}

const DsGraph *
ds_pairing_get_graph (const DsPairing *pairing, DsSide side, const DsGraph *graph)
{
  return pairing->graphs[side][graph->id];
}

const DsNode *
ds_pairing_get_node (const DsPairing *pairing, DsSide side, const DsNode *node)
{
  return pairing->nodes[side][node->id];
}

const DsTensor *
ds_pairing_get_tensor (const DsPairing *pairing, DsSide side, const DsTensor *tensor)
{
  return pairing->tensors[side][tensor->id];
}
