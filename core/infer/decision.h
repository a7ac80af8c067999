/* Decisions as an analysis holds them, and as a model's metadata keeps them. */
#pragma once

#include "infer/infer.h"

struct DsDecision
{
  const char *id;
  const DsNode *node;     /* may be NULL */
  const DsTensor *tensor; /* an output of the node or, without one, the tensor in question; may be NULL */
  const char *message;
  DsDecisionChoice choice;
  DsDecisionState state;
  gboolean has_other;   /* choice */
  const char *axis;     /* the --dynamic edit that follow stands for, or NULL */
  const char *recorded; /* its message in the metadata, if it comes from there */
};

/* What the edits say of `id`, by name or else by the longest pattern with a '*' that matches. */
DsStatedChoice ds_premises_find_choice (const DsPremises *premises, const char *id, gboolean *is_named);

/* Copies the decision, which may speak of an earlier model, and warns of it if it is open. */
void ds_analysis_add_decision (DsAnalysis *analysis, const DsDecision *decision);

/* Takes over all the decisions of an analysis of a model that this one was derived from. */
void ds_analysis_carry_decisions (DsAnalysis *analysis, const DsAnalysis *earlier);

/* Lets an edit name a decision that other choices may have made moot. */
void ds_analysis_excuse_decision (DsAnalysis *analysis, const char *id);

/* After the last of those: adds the decisions in the model's metadata. Fails if an edit asks for a choice
 * that is closed, or names no decision. */
gboolean ds_analysis_finish_decisions (DsAnalysis *analysis, GError **error);

/* A copy of `proto`, which stands for `model`, whose metadata holds just the open decisions of `analysis`. */
const Onnx__ModelProto *ds_record_decisions (const DsAnalysis *analysis, const DsModel *model,
                                             const Onnx__ModelProto *proto, DsArena *arena);
