/* Root causes: raised during the walk, then counted, worded and sorted. */
#pragma once

#include "expr/expr.h"

#include <dimscope/dimscope.h>

/* Finer than DsCause: each has its own message and its own way out. */
typedef enum
{
  /* These are reported only if some tensor is less known for them. */
  DS_REASON_NO_RULE,
  DS_REASON_UNSHAPED_INPUT,
  DS_REASON_INPUT_CONTENTS,
  DS_REASON_DEFAULT_CONTENTS,
  DS_REASON_DATA,
  DS_REASON_MISSING_DATA,
  DS_REASON_UNFOLLOWED, /* contents that are knowable, but too many or too indirect */
  DS_REASON_UNWORKABLE, /* an overflow, a rank past the limit, too many passes */
  DS_REASON_VARYING,

  /* These come with their own words, in `clause`. */
  DS_REASON_CONFLICT,
  DS_REASON_INVALID,
  DS_REASON_FLAW,
  DS_REASON_STALE,
  DS_REASON_PORTABILITY,
  DS_REASON_OLD_SIZE,
  DS_REASON_ONE_SIZE,
  DS_REASON_LEFTOVER,
  DS_N_REASONS,
} DsReason;

struct DsProblem
{
  DsReason reason;
  DsSeverity severity;
  const DsNode *node;
  const DsTensor *tensor;
  const char *clause;
  DsExpr sizes[2];        /* that clash in a conflict, or DS_UNKNOWN */
  DsExpr condition;       /* on which a varying rank depends, or DS_UNKNOWN */
  const DsTensor *unread; /* the input of the node whose data decides a size */
  DsProblem *same_as;     /* an earlier conflict with the same cause */
  GPtrArray *affected;    /* NULL until it is reported */
  const char *summary;    /* if there is a shorter one than the first line of the message */
  const char *message, *advice, *fix;
  const DsDecision *decision;
  DsEditKind fix_kind;
  gboolean fix_is_complete;
  gboolean has_details; /* then each line break in `message` starts one */
};

/* Not reported until it is passed to ds_problem_report(), or some tensor is affected by it. */
DsProblem *ds_problem_new (DsAnalysis *analysis, DsReason reason, const DsNode *node, const DsTensor *tensor);

/* The one problem of this reason at `node` or, without a node, at `tensor`. */
DsProblem *ds_problem_at (DsAnalysis *analysis, DsReason reason, const DsNode *node, const DsTensor *tensor);

void ds_problem_report (DsAnalysis *analysis, DsProblem *problem);
void ds_problem_affect (DsAnalysis *analysis, DsProblem *problem, const DsTensor *tensor);

/* Reports a problem whose whole message is given. */
DsProblem *ds_problem_say (DsAnalysis *analysis, DsReason reason, DsSeverity severity, const DsNode *node,
                           const DsTensor *tensor, const char *format, ...) G_GNUC_PRINTF (6, 7);

void ds_problem_add_detail (DsAnalysis *analysis, DsProblem *problem, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

void ds_problem_advise (DsAnalysis *analysis, DsProblem *problem, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Sets the fix, and gives it as flags for the advice. */
const char *ds_problem_offer (DsAnalysis *analysis, DsProblem *problem, DsEditKind kind, const char *fix,
                              gboolean is_complete);

/* Whether the sizes that it leaves open are data-dependent, as opposed to lost. */
gboolean ds_problem_is_data (const DsProblem *problem);

/* The node's name, with its graph unless that is the main one. */
const char *ds_describe_place (DsAnalysis *analysis, const DsNode *node);

/* Before the walk. */
void ds_report_flaws (DsAnalysis *analysis);

/* After the walk. */
void ds_report_misleading_axes (DsAnalysis *analysis);
void ds_collect_failures (DsAnalysis *analysis);
void ds_finish_problems (DsAnalysis *analysis);
void ds_word_problem (DsAnalysis *analysis, DsProblem *problem);
void ds_report_portability (DsAnalysis *analysis, DsProblem *note);

/* If pinned dims break a requirement, words the first failure so, and merges the others that they cause. */
void ds_explain_broken_requirements (DsAnalysis *analysis, GPtrArray *failures);
