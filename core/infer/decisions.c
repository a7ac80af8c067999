/* Keeps an analysis's decisions, warns of the open ones, and carries those through a model's metadata. */
#include "infer/decision.h"

#include "base/nearest.h"
#include "infer/state.h"
#include "model/build.h"

#include <string.h>

/* The key ends with the ID. The value has three lines: the choice, the tensor and the message. */
#define KEY_PREFIX "dimscope.decision."

DsStatedChoice
ds_premises_find_choice (const DsPremises *premises, const char *id, gboolean *is_named)
{
  const char *best = id;
  GHashTableIter iter;
  gpointer pattern;

  *is_named = g_hash_table_contains (premises->choices, id);
  g_hash_table_iter_init (&iter, premises->choices);
  while (!*is_named && g_hash_table_iter_next (&iter, &pattern, NULL))
    if (strchr (pattern, '*') != NULL && g_pattern_match_simple (pattern, id)
        && (best == id || strlen (pattern) > strlen (best)
            || (strlen (pattern) == strlen (best) && strcmp (pattern, best) < 0)))
      best = pattern;
  return GPOINTER_TO_INT (g_hash_table_lookup (premises->choices, best));
}

static gboolean
is_stated (DsStatedChoice stated, DsDecisionChoice choice)
{
  return stated == (choice == DS_DECISION_FOLLOW ? DS_STATED_FOLLOW : DS_STATED_KEEP);
}

static const char *
offer (DsAnalysis *analysis, DsProblem *problem, DsDecisionChoice choice)
{
  g_autofree char *edit =
      g_strdup_printf ("%s=%s", problem->decision->id, ds_decision_choice_get_name (choice));

  return ds_problem_offer (analysis, problem, DS_EDIT_DECIDE, edit, TRUE);
}

/* The last edit that is offered becomes the problem's fix. */
static void
warn (DsAnalysis *analysis, const DsDecision *decision)
{
  DsProblem *problem = ds_problem_say (analysis, DS_REASON_OLD_SIZE, DS_SEVERITY_WARNING, decision->node,
                                       decision->tensor, "%s", decision->message);
  gboolean follows = decision->choice == DS_DECISION_FOLLOW;

  problem->decision = decision;
  ds_problem_add_detail (analysis, problem, "%s",
                         follows ? _ ("It follows the axis, which may be wrong at other sizes.")
                                 : _ ("It is kept, which may be wrong at other sizes."));

  const char *same = offer (analysis, problem, decision->choice);

  if (!decision->has_other)
    {
      problem->advice = ds_arena_printf (analysis->arena, _ ("If that is right, say so with %s."), same);
      return;
    }

  const char *other = decision->axis != NULL
                          ? ds_problem_offer (analysis, problem, DS_EDIT_DYNAMIC, decision->axis, TRUE)
                          : offer (analysis, problem, follows ? DS_DECISION_KEEP : DS_DECISION_FOLLOW);

  problem->advice =
      ds_arena_printf (analysis->arena, _ ("Confirm it with %s, or change it with %s."), same, other);
}

void
ds_analysis_add_decision (DsAnalysis *analysis, const DsDecision *decision)
{
  DsDecision *copy = ds_arena_copy (analysis->arena, decision, sizeof *decision);

  copy->id = ds_arena_strdup (analysis->arena, decision->id);
  copy->message = ds_arena_strdup (analysis->arena, decision->message);
  copy->tensor = decision->tensor != NULL ? ds_model_map_tensor (analysis->model, decision->tensor) : NULL;
  copy->node = decision->node != NULL ? ds_model_map_node (analysis->model, decision->node) : NULL;

  /* A node that was replaced lives on in its output. One that a later edit cut away needs no decision. */
  if (copy->node == NULL && decision->node != NULL && copy->tensor != NULL)
    copy->node = copy->tensor->producer;
  if (copy->node == NULL && copy->tensor == NULL && (decision->node != NULL || decision->tensor != NULL))
    return;
  g_ptr_array_add (analysis->decisions, copy);
  if (copy->state == DS_DECISION_OPEN)
    warn (analysis, copy);
  copy->axis = NULL;
}

/* A node that simplifying removed has still had its effect, so its decision stays. */
void
ds_analysis_carry_decisions (DsAnalysis *analysis, const DsAnalysis *earlier)
{
  for (guint i = 0; i < earlier->decisions->len; i++)
    {
      DsDecision decision = *(const DsDecision *) earlier->decisions->pdata[i];

      decision.node = decision.node != NULL ? ds_model_map_node (analysis->model, decision.node) : NULL;
      decision.tensor =
          decision.tensor != NULL ? ds_model_map_tensor (analysis->model, decision.tensor) : NULL;
      decision.recorded =
          decision.recorded != NULL ? ds_arena_strdup (analysis->arena, decision.recorded) : NULL;
      ds_analysis_add_decision (analysis, &decision);
    }
  if (analysis->decisions->len > 0)
    ds_finish_problems (analysis);
}

/* Its nodes are rewritten already, so it can only be confirmed. */
static void
inherit (DsAnalysis *analysis, const char *id, const char *value)
{
  g_auto (GStrv) lines = g_strsplit (value, "\n", 3);
  gboolean is_named;

  if (g_strv_length (lines) < 3 || !g_utf8_validate (id, -1, NULL) || !g_utf8_validate (value, -1, NULL))
    return;

  g_autofree char *message = g_strdup_printf (_ ("An earlier export left this open. %s"), lines[2]);
  DsDecision decision = { id, NULL, ds_model_find_tensor (analysis->model, lines[1], NULL), message,
                          g_str_equal (lines[0], "follow") ? DS_DECISION_FOLLOW : DS_DECISION_KEEP };

  decision.node = decision.tensor != NULL ? decision.tensor->producer : NULL;
  if (is_stated (ds_premises_find_choice (analysis->premises, id, &is_named), decision.choice))
    decision.state = DS_DECISION_SETTLED;
  ds_analysis_add_decision (analysis, &decision);
  ((DsDecision *) analysis->decisions->pdata[analysis->decisions->len - 1])->recorded =
      ds_arena_strdup (analysis->arena, lines[2]);
}

static gboolean
check_choice (const DsAnalysis *analysis, const char *id, DsStatedChoice stated, GError **error)
{
  DsNearest nearest = { id };

  for (guint i = 0; i < analysis->decisions->len; i++)
    {
      const DsDecision *decision = analysis->decisions->pdata[i];

      ds_nearest_offer (&nearest, decision->id);
      if (!g_str_equal (decision->id, id))
        continue;
      if (is_stated (stated, decision->choice))
        return TRUE;
      g_set_error (error, DS_ERROR, DS_ERROR_REFUSED,
                   decision->recorded != NULL ? _ (
                       "The decision “%s” was made when this model was exported. To change it, start from "
                       "the original model.")
                                              : _ ("The decision “%s” has no other choice."),
                   id);
      return FALSE;
    }
  if (strchr (id, '*') != NULL || g_hash_table_contains (analysis->moot_decisions, id))
    return TRUE;
  if (nearest.best == NULL)
    g_set_error (error, DS_ERROR, DS_ERROR_BAD_EDIT,
                 _ ("There is no decision “%s”, nor any other. Decisions come from --dynamic."), id);
  else
    g_set_error (error, DS_ERROR, DS_ERROR_BAD_EDIT, _ ("There is no decision “%s”. Did you mean “%s”?"), id,
                 nearest.best);
  return FALSE;
}

void
ds_analysis_excuse_decision (DsAnalysis *analysis, const char *id)
{
  for (guint i = 0; i < analysis->decisions->len; i++)
    if (g_str_equal (ds_decision_get_id (analysis->decisions->pdata[i]), id))
      return;
  if (g_hash_table_add (analysis->moot_decisions, ds_arena_strdup (analysis->arena, id)))
    ds_problem_say (analysis, DS_REASON_OLD_SIZE, DS_SEVERITY_NOTE, NULL, NULL,
                    _ ("The decision “%s” does not come up with these edits."), id);
}

gboolean
ds_analysis_finish_decisions (DsAnalysis *analysis, GError **error)
{
  const Onnx__ModelProto *proto = analysis->model->proto;
  g_autoptr (GHashTable) ids = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GList) stated =
      g_list_sort (g_hash_table_get_keys (analysis->premises->choices), (GCompareFunc) strcmp);

  for (guint i = 0; i < analysis->decisions->len; i++)
    g_hash_table_add (ids, (gpointer) ds_decision_get_id (analysis->decisions->pdata[i]));
  for (gsize i = 0; i < proto->n_metadata_props; i++)
    {
      const Onnx__StringStringEntryProto *entry = proto->metadata_props[i];

      if (entry->key != NULL && entry->value != NULL && g_str_has_prefix (entry->key, KEY_PREFIX)
          && g_hash_table_add (ids, entry->key + strlen (KEY_PREFIX)))
        inherit (analysis, entry->key + strlen (KEY_PREFIX), entry->value);
    }
  if (analysis->decisions->len > 0 || stated != NULL)
    ds_finish_problems (analysis);
  for (const GList *id = stated; id != NULL; id = id->next)
    if (!check_choice (analysis, id->data,
                       GPOINTER_TO_INT (g_hash_table_lookup (analysis->premises->choices, id->data)), error))
      return FALSE;
  return TRUE;
}

const Onnx__ModelProto *
ds_record_decisions (const DsAnalysis *analysis, const DsModel *model, const Onnx__ModelProto *proto,
                     DsArena *arena)
{
  Onnx__ModelProto *copy = ds_build_copy (arena, proto);
  g_autoptr (GPtrArray) entries = g_ptr_array_new ();

  for (gsize i = 0; i < proto->n_metadata_props; i++)
    if (proto->metadata_props[i]->key == NULL
        || !g_str_has_prefix (proto->metadata_props[i]->key, KEY_PREFIX))
      g_ptr_array_add (entries, proto->metadata_props[i]);
  for (guint i = 0; i < analysis->decisions->len; i++)
    {
      const DsDecision *decision = analysis->decisions->pdata[i];
      const DsTensor *tensor =
          decision->tensor != NULL ? ds_model_map_tensor (model, decision->tensor) : NULL;

      if (decision->state != DS_DECISION_OPEN)
        continue;

      g_autofree char *key = g_strconcat (KEY_PREFIX, decision->id, NULL);
      g_autofree char *value =
          g_strjoin ("\n", ds_decision_choice_get_name (decision->choice),
                     tensor != NULL && strchr (tensor->name, '\n') == NULL ? tensor->name : "",
                     decision->recorded != NULL ? decision->recorded : decision->message, NULL);

      g_ptr_array_add (entries, ds_build_entry (arena, key, value));
    }
  ds_build_fill (arena, copy, metadata_props, entries);
  return copy;
}

const DsDecision *const *
ds_analysis_get_decisions (const DsAnalysis *analysis, guint *count)
{
  g_return_val_if_fail (analysis != NULL && count != NULL, NULL);
  *count = analysis->decisions->len;
  return (const DsDecision *const *) analysis->decisions->pdata;
}

const DsDecision *
ds_problem_get_decision (const DsProblem *problem)
{
  g_return_val_if_fail (problem != NULL, NULL);
  return problem->decision;
}

const char *
ds_decision_get_id (const DsDecision *decision)
{
  g_return_val_if_fail (decision != NULL, NULL);
  return decision->id;
}

const DsNode *
ds_decision_get_node (const DsDecision *decision)
{
  g_return_val_if_fail (decision != NULL, NULL);
  return decision->node;
}

const char *
ds_decision_get_message (const DsDecision *decision)
{
  g_return_val_if_fail (decision != NULL, NULL);
  return decision->message;
}

DsDecisionChoice
ds_decision_get_choice (const DsDecision *decision)
{
  g_return_val_if_fail (decision != NULL, DS_DECISION_KEEP);
  return decision->choice;
}

DsDecisionState
ds_decision_get_state (const DsDecision *decision)
{
  g_return_val_if_fail (decision != NULL, DS_DECISION_OPEN);
  return decision->state;
}

gboolean
ds_decision_allows (const DsDecision *decision, DsDecisionChoice choice)
{
  g_return_val_if_fail (decision != NULL, FALSE);
  return decision->has_other || choice == decision->choice;
}

const char *
ds_decision_choice_get_name (DsDecisionChoice choice)
{
  return choice == DS_DECISION_FOLLOW ? "follow" : "keep";
}
