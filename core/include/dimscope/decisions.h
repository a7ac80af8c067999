/* What --dynamic made of each constant that may have come from an old size. */
#pragma once

#include <dimscope/types.h>

G_BEGIN_DECLS

typedef enum
{
  DS_DECISION_FOLLOW, /* it is computed from the freed axis */
  DS_DECISION_KEEP,   /* it stays as it is */
} DsDecisionChoice;

typedef enum
{
  DS_DECISION_OPEN,    /* the choice is a guess, and so a warning */
  DS_DECISION_SETTLED, /* a %DS_EDIT_DECIDE edit made the choice */
  DS_DECISION_PROVED,  /* the graph leaves one choice */
} DsDecisionState;

/**
 * ds_analysis_get_decisions:
 * @count: (out): their number
 *
 * They include those that an earlier export left open in the model's metadata.
 *
 * Returns: (transfer none) (array length=count): the decisions, which live as long as @analysis
 */
DS_PUBLIC const DsDecision *const *ds_analysis_get_decisions (const DsAnalysis *analysis, guint *count);

/**
 * ds_problem_get_decision:
 *
 * Returns: (transfer none) (nullable): the open decision that the problem warns of
 */
DS_PUBLIC const DsDecision *ds_problem_get_decision (const DsProblem *problem);

/**
 * ds_decision_get_id:
 *
 * The %DS_EDIT_DECIDE edits "ID=follow" and "ID=keep" settle the decision. Of several, the last counts.
 *
 * Returns: (transfer none): such as "/head/Div:B", the same in every run
 */
DS_PUBLIC const char *ds_decision_get_id (const DsDecision *decision);

/**
 * ds_decision_get_node:
 *
 * Returns: (transfer none) (nullable): the node of the analysis's model, or %NULL if it has none
 */
DS_PUBLIC const DsNode *ds_decision_get_node (const DsDecision *decision);

/**
 * ds_decision_get_message:
 *
 * Returns: (transfer none): a sentence with the place and what following means there
 */
DS_PUBLIC const char *ds_decision_get_message (const DsDecision *decision);

/**
 * ds_decision_get_choice:
 *
 * Returns: the choice that the model was built with
 */
DS_PUBLIC DsDecisionChoice ds_decision_get_choice (const DsDecision *decision);

/**
 * ds_decision_get_state:
 *
 * Returns: who made the choice
 */
DS_PUBLIC DsDecisionState ds_decision_get_state (const DsDecision *decision);

/**
 * ds_decision_allows:
 *
 * The other choice is closed if the decision is proved, if it has no dynamic form, or if an earlier export
 * made it.
 *
 * Returns: whether an edit may ask for @choice
 */
DS_PUBLIC gboolean ds_decision_allows (const DsDecision *decision, DsDecisionChoice choice);

/**
 * ds_decision_choice_get_name:
 *
 * Returns: (transfer none): "follow" or "keep", as edits spell it
 */
DS_PUBLIC const char *ds_decision_choice_get_name (DsDecisionChoice choice);

G_END_DECLS
