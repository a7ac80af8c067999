/* Names each decision, and makes its choice: as an edit states it, as the search tries it, or by its odds. */
#include "rewrite/dynamic/decide.h"

#include <dimscope/operators.h>
#include <string.h>

/* The topics that are no input or attribute of a node. */
static const char *const own_topics[] = { "axes", "axis",      "branches", "pads",    "split", "start",
                                          "ends", "transpose", "window",   "windows", NULL };

/* An ID must pass as one clause of an edit, and as no pattern. */
static char *
make_stem (DsArena *arena, const char *name)
{
  char *stem = ds_arena_strdup (arena, name);

  for (char *at = stem; *at != '\0'; at++)
    if (g_ascii_iscntrl (*at) || strchr (" ,=*?'\"\\()[]{}~", *at) != NULL)
      *at = '_';
  return stem;
}

void
ds_name_nodes (DsSearch *search)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);

  search->stems = ds_arena_array (search->arena, const char *, search->model->n_nodes);
  for (guint i = 0; i < search->model->n_nodes; i++)
    {
      char *stem = make_stem (search->arena, search->model->nodes[i]->name);
      guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, stem)) + 1;

      g_hash_table_insert (counts, stem, GUINT_TO_POINTER (count));
      search->stems[i] = count > 1 ? ds_arena_printf (search->arena, "%s~%u", stem, count) : stem;
    }
}

gboolean
ds_is_possible_id (const DsSearch *search, const char *id)
{
  const char *colon = strrchr (id, ':');

  for (guint i = 0; colon != NULL && i < search->model->n_nodes; i++)
    if (strlen (search->stems[i]) == (gsize) (colon - id) && g_str_has_prefix (id, search->stems[i]))
      return g_strv_contains (own_topics, colon + 1)
             || ds_node_find_input (search->model->nodes[i], colon + 1) >= 0
             || ds_node_find_attribute (search->model->nodes[i], colon + 1) != NULL;
  return FALSE;
}

const char *
ds_input_topic (const DsVisit *visit, int input)
{
  g_autofree char *name = ds_node_format_input_name (visit->node, input);

  if (name == NULL || strchr (name, '[') != NULL)
    return ds_arena_printf (visit->arena, "input%d", input);
  return ds_arena_strdup (visit->arena, name);
}

static const char *
make_id (const DsVisit *visit, const char *topic)
{
  return ds_arena_printf (visit->arena, "%s:%s", visit->search->stems[visit->node->id], topic);
}

static const char *
make_tensor_id (DsArena *arena, const DsTensor *tensor, const char *topic)
{
  return ds_arena_printf (arena, "%s:%s", make_stem (arena, tensor->name), topic);
}

static DsStatedChoice
find_stated (const DsSearch *search, const char *id, gboolean *is_named)
{
  *is_named = g_strcmp0 (id, search->tried_id) == 0;
  return *is_named ? search->tried_choice : ds_premises_find_choice (search->premises, id, is_named);
}

/* A pattern asks only for choices that are open. */
DsStatedChoice
ds_find_stated (const DsVisit *visit, const char *topic)
{
  gboolean is_named;
  DsStatedChoice stated = find_stated (visit->search, make_id (visit, topic), &is_named);

  return is_named ? stated : DS_STATED_NOTHING;
}

DsStatedChoice
ds_find_stated_for_tensor (const DsSearch *search, const DsTensor *tensor, const char *topic)
{
  gboolean is_named;

  return find_stated (search, make_tensor_id (search->arena, tensor, topic), &is_named);
}

static void
choose (const DsVisit *visit, DsDecisionRecord *record, const char *topic, DsOdds odds)
{
  DsDecision *decision = &record->decision;
  DsForkKind fork = odds & DS_NO_FALLBACK    ? DS_FORK_UNLIKE
                    : odds & DS_ALTERS_SIZES ? DS_FORK_SIZES
                                             : DS_FORK_VALUES;
  gboolean is_named;
  DsStatedChoice stated = find_stated (visit->search, decision->id, &is_named);
  DsOdds kind = odds & DS_ODDS_MASK;
  gboolean follows = kind <= DS_ODDS_LIKELY;

  decision->has_other = kind == DS_ODDS_LIKELY || kind == DS_ODDS_UNLIKELY;
  if (decision->has_other && stated != DS_STATED_NOTHING)
    follows = stated == DS_STATED_FOLLOW;
  else if (decision->has_other && topic != NULL)
    follows ^= ds_pick (visit, topic, 2, fork, fork != DS_FORK_VALUES ? &record->key : NULL) == 1;
  decision->choice = follows ? DS_DECISION_FOLLOW : DS_DECISION_KEEP;

  /* That keeping fails does not prove an unlikely way to follow. */
  if (follows && kind == DS_ODDS_UNLIKELY)
    record->key = NULL;
  if (kind == DS_ODDS_PROVED)
    decision->state = DS_DECISION_PROVED;
  else
    decision->state =
        stated == (follows ? DS_STATED_FOLLOW : DS_STATED_KEEP) ? DS_DECISION_SETTLED : DS_DECISION_OPEN;
}

/* Of the parts of one decision, the first that has a choice makes it for all, and speaks for them. One
 * about a tensor has no topic. */
static DsDecisionRecord *
decide (DsVisit *visit, const char *id, const char *topic, DsOdds odds, const char *clause)
{
  DsArena *arena = visit->arena;
  DsOdds kind = odds & DS_ODDS_MASK;
  GSList *link = visit->decisions;

  while (link != NULL && !g_str_equal (((DsDecisionRecord *) link->data)->decision.id, id))
    link = link->next;
  if (link == NULL)
    {
      link = ds_arena_copy (arena, &(GSList){ ds_arena_array (arena, DsDecisionRecord, 1), visit->decisions },
                            sizeof *link);
      visit->decisions = link;
    }

  DsDecisionRecord *record = link->data;
  DsDecision *decision = &record->decision;
  gboolean is_proved = decision->state == DS_DECISION_PROVED;

  if (decision->id == NULL || (is_proved && kind != DS_ODDS_PROVED)
      || (!decision->has_other && (kind == DS_ODDS_LIKELY || kind == DS_ODDS_UNLIKELY)))
    {
      *decision = (DsDecision){ id, visit->node };
      record->clause = clause;
      choose (visit, record, topic, odds);
    }
  else if (topic != NULL && (is_proved || kind != DS_ODDS_PROVED) && strstr (record->clause, clause) == NULL)
    {
      /* Translators: two clauses about one node. */
      record->clause = ds_arena_printf (arena, _ ("%s, and %s"), record->clause, clause);
      if (kind == DS_ODDS_SOMEHOW || kind == DS_ODDS_NO_FORM)
        record->key = NULL;
    }
  return record;
}

gboolean
ds_decide (DsVisit *visit, const char *topic, DsOdds odds, const char *format, ...)
{
  const DsNode *node = visit->node;
  DsOdds kind = odds & DS_ODDS_MASK;
  va_list arguments;

  va_start (arguments, format);
  DsDecisionRecord *record =
      decide (visit, make_id (visit, topic), topic, odds, ds_arena_vprintf (visit->arena, format, arguments));
  va_end (arguments);

  record->decision.tensor = node->n_outputs > 0 ? node->outputs[0] : NULL;
  /* Translators: a node's name, its operator, and a clause such as "its 7 may stand for seq". */
  record->decision.message =
      ds_arena_printf (visit->arena, _ ("%s (%s): %s."), node->name, node->op, record->clause);
  return kind <= DS_ODDS_SOMEHOW
         || (kind != DS_ODDS_NO_FORM && record->decision.choice == DS_DECISION_FOLLOW);
}

gboolean
ds_decide_tensor (DsVisit *visit, const DsTensor *tensor, const char *topic, DsOdds odds, const char *format,
                  ...)
{
  DsArena *arena = visit->arena;
  va_list arguments;

  va_start (arguments, format);
  DsDecisionRecord *record = decide (visit, make_tensor_id (arena, tensor, topic), NULL, odds,
                                     ds_arena_vprintf (arena, format, arguments));
  va_end (arguments);

  record->decision.tensor = tensor;
  record->decision.message = record->clause;
  return odds != DS_ODDS_NO_FORM && record->decision.choice == DS_DECISION_FOLLOW;
}

gboolean
ds_takes_for_batch (const DsVisit *visit, DsExpr size)
{
  const DsFreed *freed = ds_find_freed (size);
  const DsTensor *output = visit->node->n_outputs > 0 ? visit->node->outputs[0] : NULL;

  if (freed == NULL || !ds_is_batch (size))
    return FALSE;
  for (int i = 0; i < DS_MAX_NESTING && output != NULL && output->n_consumers == 1
                  && output->consumers[0]->n_inputs == 1 && output->consumers[0]->n_outputs == 1
                  && ds_node_has_trait (output->consumers[0], DS_TRAIT_ELEMENTWISE);
       i++)
    output = output->consumers[0]->outputs[0];
  return freed->old == 1 || (output != NULL && (output->n_consumers > 0 || output->graph->owner != NULL));
}

void
ds_decide_residue (DsVisit *visit, DsResidue residue)
{
  DsDecisionRecord *record = visit->decisions->data;

  if (record->residues == NULL)
    record->residues = ds_arena_array (visit->arena, DsResidue, ds_visit_shape (visit, 0).rank);
  /* Padding can follow in many ways, so that one of them fails proves nothing. */
  if (record->decision.choice == DS_DECISION_KEEP)
    record->key = NULL;
  if (residue.modulus == 0)
    record->n_residues = -1;
  else if (record->n_residues >= 0)
    record->residues[record->n_residues++] = residue;
}

void
ds_check_tried_choice (const DsVisit *visit)
{
  const DsSearch *search = visit->search;

  for (const GSList *link = visit->decisions; link != NULL; link = link->next)
    {
      const DsDecision *decision = &((const DsDecisionRecord *) link->data)->decision;

      if (g_strcmp0 (decision->id, search->tried_id) == 0 && decision->state == DS_DECISION_PROVED)
        ds_fail (visit, DS_FAILURE_CLOSED, "%s", decision->message);
    }
}
