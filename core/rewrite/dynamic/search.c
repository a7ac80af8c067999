/* Backtracks over the forks that a failed node depends on. */
#include "rewrite/dynamic/search.h"

#include "rewrite/dynamic/decide.h"
#include "rewrite/dynamic/walk.h"

/* Work, in nodes visited. An attempt has a cost of its own, however soon it fails. */
enum
{
  SPARE_WORK = 60000,
  WORK_PER_NODE = 24,
  ATTEMPT_WORK = 200,
  NODES_PER_SETUP_WORK = 16,
  LEAST_ATTEMPTS = 6, /* that the defaults get, however costly the model is to walk */
};

/* What a round of attempts came to. */
typedef struct
{
  DsAttempt *success;
  DsFailure furthest; /* of the failures with every decision at its default, the furthest says most */
  const char *mixed;  /* the first symbol whose samples a node would have combined */
  guint kinds;        /* a bit for each DsFailureKind met */
  gboolean is_complete;
} Round;

static guint64
allow_work (const DsSearch *search)
{
  return search->work + SPARE_WORK + (guint64) WORK_PER_NODE * search->model->n_nodes;
}

static void
forget_growth (DsSearch *search)
{
  g_hash_table_remove_all (search->growth);
  g_array_set_size (search->axes, search->n_stated);
}

static void
add_producer (GPtrArray *nodes, gboolean *is_listed, const DsTensor *tensor)
{
  const DsNode *node = tensor == NULL             ? NULL
                       : tensor->producer != NULL ? tensor->producer
                                                  : tensor->graph->owner;

  if (node != NULL && !is_listed[node->id])
    {
      is_listed[node->id] = TRUE;
      g_ptr_array_add (nodes, (gpointer) node);
    }
}

/* Adds the keys of the forks that the failed node depends on. */
static void
add_suspects (const DsAttempt *attempt, GHashTable *suspects)
{
  g_autofree gboolean *is_source = g_new0 (gboolean, attempt->search->model->n_nodes);
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();
  DsForkKind least = attempt->search->tried_id != NULL ? DS_FORK_UNLIKE : DS_FORK_SIZES;

  g_ptr_array_add (nodes, (gpointer) attempt->failure.node);
  for (guint i = 0; i < nodes->len; i++)
    {
      const DsNode *node = nodes->pdata[i];

      for (guint k = 0; k < node->n_inputs + node->n_captures; k++)
        add_producer (nodes, is_source,
                      k < node->n_inputs ? node->inputs[k] : node->captures[k - node->n_inputs]);
      for (guint k = 0; k < node->n_subgraphs; k++)
        for (guint output = 0; output < node->subgraphs[k]->n_outputs; output++)
          add_producer (nodes, is_source, node->subgraphs[k]->outputs[output]);
    }
  for (guint i = 0; i < attempt->forks->len; i++)
    {
      const DsFork *fork = &g_array_index (attempt->forks, DsFork, i);

      if (fork->node == attempt->failure.node || (fork->kind >= least && is_source[fork->node->id]))
        g_hash_table_add (suspects, (gpointer) fork->key);
    }
}

/* Counts on like an odometer over the suspects that first come up at the node `first` or later. */
static gboolean
take_next_option (DsSearch *search, const DsAttempt *attempt, GHashTable *suspects, const DsNode *first)
{
  g_autoptr (GHashTable) met = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) forks = g_ptr_array_new ();
  guint least =
      first != NULL && attempt->visits[first->id].node != NULL ? attempt->visits[first->id].order : 0;

  add_suspects (attempt, suspects);
  for (guint i = 0; i < attempt->forks->len; i++)
    {
      DsFork *fork = &g_array_index (attempt->forks, DsFork, i);

      if (g_hash_table_add (met, (gpointer) fork->key) && fork->order >= least
          && g_hash_table_contains (suspects, fork->key))
        g_ptr_array_add (forks, fork);
    }
  for (guint i = forks->len; i-- > 0;)
    {
      const DsFork *fork = forks->pdata[i];
      guint next = (GPOINTER_TO_UINT (g_hash_table_lookup (search->picks, fork->key)) + 1) % fork->n_options;

      g_hash_table_insert (search->picks, (gpointer) fork->key, GUINT_TO_POINTER (next));
      if (next > 0)
        return TRUE;
    }
  return FALSE;
}

static gboolean
has_defaults (const DsAttempt *attempt)
{
  for (guint i = 0; i < attempt->forks->len; i++)
    {
      const DsFork *fork = &g_array_index (attempt->forks, DsFork, i);

      if (fork->kind != DS_FORK_READING && g_hash_table_lookup (attempt->search->picks, fork->key) != NULL)
        return FALSE;
    }
  return TRUE;
}

/* A failure in an attempt that has planned more growth may go away with that. */
static gboolean
run_round (DsSearch *search, const DsNode *first, guint64 limit, Round *round, GError **error)
{
  g_autoptr (GHashTable) suspects = g_hash_table_new (NULL, NULL);

  *round = (Round){ 0 };
  forget_growth (search);
  for (int i = 0; !round->is_complete
                  && (search->work < limit || (first == NULL && round->kinds == 0 && i < LEAST_ATTEMPTS));
       i++)
    {
      g_autoptr (DsAttempt) attempt = ds_run_attempt (search, error);

      if (attempt == NULL)
        return FALSE;
      search->work += ATTEMPT_WORK + search->model->n_nodes / NODES_PER_SETUP_WORK;

      DsFailure failure = attempt->failure;

      if (attempt->is_outdated)
        {
          /* What had to grow while an input was still fixed may now follow by itself. */
          if (search->axes->len > attempt->n_axes)
            g_hash_table_remove_all (search->growth);
          continue;
        }
      if (failure.kind == DS_FAILURE_NONE)
        {
          round->success = g_steal_pointer (&attempt);
          break;
        }
      round->kinds |= 1U << failure.kind;
      round->mixed = round->mixed != NULL ? round->mixed : failure.symbol;
      if (round->furthest.reason == NULL || (failure.order > round->furthest.order && has_defaults (attempt)))
        round->furthest = failure;
      round->is_complete = !take_next_option (search, attempt, suspects, first);
      forget_growth (search);
    }
  return TRUE;
}

static void
refuse (const DsSearch *search, const char *reason, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new ();

  for (guint i = 0; i < search->n_asked; i++)
    {
      const char *name = g_array_index (search->axes, DsFreedAxis, i).name;

      if (!g_ptr_array_find_with_equal_func (names, name, g_str_equal, NULL))
        g_ptr_array_add (names, (gpointer) name);
    }
  g_ptr_array_add (names, NULL);

  g_autofree char *list = g_strjoinv (", ", (char **) names->pdata);

  /* Translators: the names of axes, and a sentence that gives the reason. */
  g_set_error (error, DS_ERROR, DS_ERROR_REFUSED, _ ("Cannot make %s dynamic. %s"), list,
               reason != NULL ? reason : _ ("Too many sizes depend on each other."));
}

static gboolean
has_batch_of_one (const DsSearch *search)
{
  for (guint i = 0; i < search->n_asked; i++)
    if (g_array_index (search->axes, DsFreedAxis, i).is_leading
        && g_array_index (search->axes, DsFreedAxis, i).size == 1)
      return TRUE;
  return FALSE;
}

/* The first round wants the samples kept apart where they are. The next lets them move, and each further one
 * lets the places of one more symbol interact. */
DsAttempt *
ds_search_find (DsSearch *search, GError **error)
{
  Round round;

  for (;;)
    {
      g_hash_table_remove_all (search->picks);
      if (!run_round (search, NULL, allow_work (search), &round, error))
        return NULL;
      if (round.success != NULL)
        return round.success;
      if (!search->regroups && has_batch_of_one (search))
        search->regroups = TRUE;
      else if (round.mixed != NULL)
        g_hash_table_add (search->mixable, (gpointer) round.mixed);
      else
        break;
    }
  refuse (search, round.furthest.reason, error);
  return NULL;
}

/* Adds the keys of the decisions that `attempt` has made otherwise than `records` have, and so shown open. */
static void
add_disproved (const DsAttempt *attempt, const GArray *records, GHashTable *judged)
{
  for (guint i = 0; i < records->len; i++)
    {
      const DsDecisionRecord *record = &g_array_index (records, DsDecisionRecord, i);

      for (const GSList *link = record->key != NULL ? attempt->visits[record->decision.node->id].decisions
                                                    : NULL;
           link != NULL; link = link->next)
        {
          const DsDecision *other = &((const DsDecisionRecord *) link->data)->decision;

          if (g_str_equal (other->id, record->decision.id) && other->choice != record->decision.choice)
            g_hash_table_insert (judged, (gpointer) record->key, GINT_TO_POINTER (FALSE));
        }
    }
}

/* Earlier forks stay as they are: had one of them to change too, its own trial would have shown that. What
 * this folder cannot write proves nothing, and a constant that it cannot continue does not prove keeping. */
static gboolean
try_other_choice (DsSearch *search, const GArray *records, const DsDecisionRecord *record, guint64 limit,
                  GHashTable *judged, GError **error)
{
  gboolean follows = record->decision.choice == DS_DECISION_FOLLOW;
  guint telling = 1U << DS_FAILURE_FIXED | (follows ? 1U << DS_FAILURE_CLOSED | 1U << DS_FAILURE_MIXES : 0);
  g_autoptr (GHashTable) picks = g_hash_table_new (NULL, NULL);
  GHashTable *found = search->picks;
  GHashTableIter iter;
  gpointer key, option;
  Round round;

  for (g_hash_table_iter_init (&iter, found); g_hash_table_iter_next (&iter, &key, &option);)
    if (key != record->key)
      g_hash_table_insert (picks, key, option);
  search->picks = picks;
  search->tried_id = record->decision.id;
  search->tried_choice = follows ? DS_STATED_KEEP : DS_STATED_FOLLOW;

  gboolean has_run = run_round (search, record->decision.node, limit, &round, error);
  g_autoptr (DsAttempt) success = round.success;

  search->picks = found;
  g_hash_table_insert (judged, (gpointer) record->key,
                       GINT_TO_POINTER (round.is_complete && (round.kinds & ~telling) == 0));
  if (success != NULL)
    add_disproved (success, records, judged);
  return has_run;
}

gboolean
ds_search_prove (DsSearch *search, GArray *records, GError **error)
{
  g_autoptr (GHashTable) judged = g_hash_table_new (NULL, NULL);
  guint64 limit = allow_work (search);

  for (guint i = 0; i < records->len; i++)
    {
      DsDecisionRecord *record = &g_array_index (records, DsDecisionRecord, i);

      if (record->key == NULL || record->decision.state != DS_DECISION_OPEN)
        continue;

      /* No one trial takes all the work that is left. */
      if (!g_hash_table_contains (judged, record->key)
          && !try_other_choice (search, records, record,
                                search->work + (limit - MIN (limit, search->work)) / 2, judged, error))
        return FALSE;
      if (g_hash_table_lookup (judged, record->key) != NULL)
        {
          record->decision.state = DS_DECISION_PROVED;
          record->decision.has_other = FALSE;
        }
    }
  return TRUE;
}
