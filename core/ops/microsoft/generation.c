/* Text generation: searches that run a decoder to the end, and their helpers. */
#include "ops/costs.h"
#include "ops/microsoft/tables.h"
#include "ops/nn/needs.h"
#include "ops/routes.h"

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

static DsRoute
route_search (DsStart start)
{
  gboolean has_samples = ds_start_is (start, "input_ids prefix_vocab_mask attention_mask decoder_input_ids "
                                             "presence_mask extra_decoding_ids");

  return has_samples ? ds_route_all_samples (start) : DS_COMBINED;
}

static const DsOperator rows[] = {
  { "BeamSearch", 1, "Ti|iiiFFi*",
    "input_ids max_length min_length num_beams num_return_sequences length_penalty repetition_penalty "
    "vocab_mask prefix_vocab_mask attention_mask decoder_input_ids logits_processor -> sequences "
    "sequences_scores scores",
    infer_beam_search, DS_FAMILY_CONTROL, route_search, 0,
    N_ ("Generates text with a decoder, and follows several candidates at once."),
    "decoder_start_token_id=-1 early_stopping=0 model_type=0 no_repeat_ngram_size=0 vocab_size=-1",
    .cost = ds_cost_unknown },
  { "BifurcationDetector", 1, "lll|l",
    "src_tokens cur_tokens prev_suffix_match_idx pred_tokens -> tokens suffix_match_idx",
    infer_bifurcation_detector, DS_FAMILY_OTHER, ds_route_combined, 0,
    N_ ("Finds where predicted tokens part from the source, for speculative decoding."),
    "max_ngram_size=3 min_ngram_size=1" },
  { "DynamicTimeWarping", 1, "F", "input -> output", infer_dynamic_time_warping, DS_FAMILY_OTHER,
    ds_route_combined, 0, N_ ("Finds the cheapest path through a matrix of costs.") },
  { "GreedySearch", 1, "ii|iFi*",
    "input_ids max_length min_length repetition_penalty vocab_mask prefix_vocab_mask attention_mask -> "
    "sequences",
    infer_greedy_search, DS_FAMILY_CONTROL, route_search, 0,
    N_ ("Generates text with a decoder, and takes the likeliest token at each step."),
    "decoder_start_token_id=-1 model_type=0 no_repeat_ngram_size=0 vocab_size=-1", .cost = ds_cost_unknown },
  { "NGramRepeatBlock", 1, "lF", "input_ids scores -> scores_out", infer_ngram_repeat_block, DS_FAMILY_OTHER,
    ds_route_all_samples, 0, N_ ("Rules out the tokens that would repeat an n-gram.") },
  { "Sampling", 1, "ii|iFi*",
    "input_ids max_length min_length repetition_penalty vocab_mask prefix_vocab_mask attention_mask "
    "presence_mask seed -> sequences filtered_logits",
    infer_greedy_search, DS_FAMILY_CONTROL, route_search, DS_TRAIT_RANDOM,
    N_ ("Generates text with a decoder, and draws a token at each step."),
    "custom=0 decoder_start_token_id=-1 filter_value=-1e+20 min_tokens_to_keep=0 model_type=0 "
    "no_repeat_ngram_size=0 presence_penalty=0 temperature=1 top_p=0 vocab_size=-1",
    .cost = ds_cost_unknown },
  { "WhisperBeamSearch", 1, "Ti|iiiFFiiiiiiiF",
    "input_ids max_length min_length num_beams num_return_sequences length_penalty repetition_penalty "
    "vocab_mask prefix_vocab_mask attention_mask decoder_input_ids logits_processor cross_qk_layer_head "
    "extra_decoding_ids temperature -> sequences sequences_scores scores cross_qk non_speech_probs",
    infer_beam_search, DS_FAMILY_CONTROL, route_search, 0,
    N_ ("Transcribes speech with Whisper, and follows several candidates at once."),
    "decoder_start_token_id=-1 early_stopping=0 model_type=2 no_repeat_ngram_size=0 vocab_size=-1",
    .cost = ds_cost_unknown },
  { NULL },
};

const DsOperatorTable ds_microsoft_generation_rules = { "com.microsoft", rows };
