/* Text generation: searches that run a decoder to the end, and their helpers. */
#include "ops/microsoft/tables.h"
#include "ops/nn/needs.h"

enum
{
  INPUT_PROMPT,
  INPUT_MAX_LENGTH,
  INPUT_BEAMS = 3,
  INPUT_RETURNED,
  INPUT_LENGTH_PENALTY,
};

static DsExpr
count_input (DsRule *rule, int index)
{
  return ds_need_size (rule, ds_rule_input_scalar (rule, index, DS_UNKNOWN));
}

static DsExpr
vocabulary_size (DsRule *rule)
{
  gint64 size = ds_rule_int (rule, "vocab_size", -1);

  return size > 0 ? ds_int (size) : DS_UNKNOWN;
}

/* GreedySearch and Sampling pad every sequence to the greatest length allowed. */
static void
infer_greedy_search (DsRule *rule)
{
  DsExpr batch = ds_shape_dim (ds_rule_input_shape (rule, INPUT_PROMPT), 0);

  ds_rule_output (rule, 0, DS_ELEM_INT32, DS_SHAPE (batch, count_input (rule, INPUT_MAX_LENGTH)));
  ds_rule_output (rule, 1, DS_ELEM_FLOAT, DS_SHAPE (batch, vocabulary_size (rule)));
}

/* The best sequences, their scores, and each step's scores. Whisper adds its cross-attention and the
 * chance of silence. Only in a model with no encoder is the prompt the start of each sequence. */
static void
infer_beam_search (DsRule *rule)
{
  DsShape prompt = ds_rule_input_shape (rule, INPUT_PROMPT);
  DsExpr batch = ds_shape_dim (prompt, 0);
  DsExpr returned = count_input (rule, INPUT_RETURNED);
  DsExpr length = count_input (rule, INPUT_MAX_LENGTH);
  DsExpr steps =
      ds_rule_int (rule, "model_type", 0) == 0 ? ds_sub (length, ds_shape_dim (prompt, 1)) : DS_UNKNOWN;
  DsElem score = ds_rule_input_type (rule, INPUT_LENGTH_PENALTY);

  ds_rule_blame_data (rule);
  ds_rule_output (rule, 0, DS_ELEM_INT32, DS_SHAPE (batch, returned, length));
  ds_rule_output (rule, 1, score, DS_SHAPE (batch, returned));
  ds_rule_output (
      rule, 2, score,
      DS_SHAPE (ds_need_size (rule, steps), batch, count_input (rule, INPUT_BEAMS), vocabulary_size (rule)));
  ds_rule_output (rule, 3, DS_ELEM_FLOAT, DS_UNRANKED);
  ds_rule_output (rule, 4, score, DS_SHAPE (batch));
}

static void
infer_ngram_repeat_block (DsRule *rule)
{
  ds_rule_output (rule, 0, ds_rule_input_type (rule, 1), ds_rule_input_shape (rule, 1));
}

static void
infer_bifurcation_detector (DsRule *rule)
{
  DsShape current = ds_rule_input_shape (rule, 1);

  ds_rule_output (rule, 0, DS_ELEM_INT64,
                  ds_rule_has_input (rule, 3) ? DS_SHAPE (ds_rule_data_dim (rule, DS_UNKNOWN)) : current);
  ds_rule_output (rule, 1, DS_ELEM_INT64, ds_rule_input_shape (rule, 2));
}

/* DynamicTimeWarping: the row and the column of each step of a path through a matrix. */
static void
infer_dynamic_time_warping (DsRule *rule)
{
  DsShape costs = ds_input_of_rank (rule, 0, 2, 3);
  DsExpr steps = ds_rule_data_dim (rule, ds_add (ds_shape_dim (costs, -2), ds_shape_dim (costs, -1)));

  ds_rule_output (rule, 0, DS_ELEM_INT32, DS_SHAPE (ds_int (2), steps));
}

static const DsOperator rows[] = {
  { "BeamSearch", 1, "Ti|iiiFFi*", NULL, infer_beam_search, DS_FAMILY_CONTROL },
  { "BifurcationDetector", 1, "lll|l", NULL, infer_bifurcation_detector, DS_FAMILY_OTHER },
  { "DynamicTimeWarping", 1, "F", NULL, infer_dynamic_time_warping, DS_FAMILY_OTHER },
  { "GreedySearch", 1, "ii|iFi*", NULL, infer_greedy_search, DS_FAMILY_CONTROL },
  { "NGramRepeatBlock", 1, "lF", NULL, infer_ngram_repeat_block, DS_FAMILY_OTHER },
  { "Sampling", 1, "ii|iFi*", NULL, infer_greedy_search, DS_FAMILY_CONTROL },
  { "WhisperBeamSearch", 1, "Ti|iiiFFiiiiiiiF", NULL, infer_beam_search, DS_FAMILY_CONTROL },
  { NULL },
};

const DsOperatorTable ds_microsoft_generation_rules = { "com.microsoft", rows };
