/* Operators on strings and tokens. */
#include "ops/nn/needs.h"
#include "ops/nn/tables.h"
#include "ops/routes.h"

static void
infer_string_concat (DsRule *rule)
{
  ds_rule_output (rule, 0, DS_ELEM_STRING,
                  ds_rule_broadcast (rule, ds_rule_input_shape (rule, 0), ds_rule_input_shape (rule, 1)));
}

static void
infer_regex_full_match (DsRule *rule)
{
  ds_rule_output (rule, 0, DS_ELEM_BOOL, ds_rule_input_shape (rule, 0));
}

/* StringSplit: the pieces, padded to the greatest count, and each string's count. */
static void
infer_string_split (DsRule *rule)
{
  DsShape x = ds_rule_input_shape (rule, 0);
  gint64 most_cuts = ds_rule_int (rule, "maxsplit", 0);
  DsExpr pieces =
      ds_rule_data_dim (rule, most_cuts > 0 ? ds_add (ds_int (most_cuts), ds_int (1)) : DS_UNKNOWN);

  ds_rule_output (rule, 0, DS_ELEM_STRING, ds_rule_concat_shapes (rule, x, DS_SHAPE (pieces)));
  ds_rule_output (rule, 1, DS_ELEM_INT64, x);
}

/* StringNormalizer drops stop words from [C] or [1, C], and leaves one empty string if nothing else. */
static void
infer_string_normalizer (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 1, 2);
  DsExpr words = ds_shape_dim (x, -1);

  if (x.rank == 2)
    ds_rule_equal (rule, x.dims[0], ds_int (1), N_ ("the input's rows and the single row that it may have"));
  ds_need_elements (rule, x, 0, ds_int (0), N_ ("the input cannot be empty"));
  if (ds_rule_attribute_length (rule, "stopwords") > 0 && !ds_is (words, 1))
    words = ds_rule_data_dim (rule, words);
  ds_rule_output (rule, 0, DS_ELEM_STRING, ds_shape_with (rule, x, -1, words));
}

/* TfIdfVectorizer: each sequence of tokens becomes a row, in which ngram_indexes places the counts. */
static void
infer_tf_idf_vectorizer (DsRule *rule)
{
  DsShape x = ds_input_of_rank (rule, 0, 0, 2);
  DsList places = ds_rule_numbers (rule, "ngram_indexes");
  DsExpr last = ds_rule_need_attribute (rule, "ngram_indexes") ? ds_int (-1) : DS_UNKNOWN;

  if (x.rank == 2)
    ds_need_elements (rule, ds_shape_slice (x, 0, 1), 0, ds_int (0), N_ ("the batch cannot be empty"));
  for (int i = 0; i < places.length; i++)
    last = ds_max (last, places.items[i]);

  DsExpr width = ds_add (last, ds_int (1));
  ds_rule_output (rule, 0, DS_ELEM_FLOAT,
                  x.rank == 0 ? DS_SHAPE (width) : ds_shape_with (rule, x, -1, width));
}

static const DsOperator rows[] = {
  { "RegexFullMatch", 20, "s", "X -> Y", infer_regex_full_match, DS_FAMILY_OTHER, ds_route_first,
    DS_TRAIT_ELEMENTWISE, N_ ("Is true where a whole string matches a pattern.") },
  { "StringConcat", 20, "ss", "X Y -> Z", infer_string_concat, DS_FAMILY_OTHER, ds_route_broadcast,
    DS_TRAITS_BROADCAST, N_ ("Joins strings, element by element.") },
  { "StringNormalizer", 10, "s", "X -> Y", infer_string_normalizer, DS_FAMILY_OTHER, ds_route_combined, 0,
    N_ ("Drops stop words, and changes the case of the rest."),
    "case_change_action=NONE is_case_sensitive=0" },
  { "StringSplit", 20, "s", "X -> Y Z", infer_string_split, DS_FAMILY_OTHER, ds_route_first, 0,
    N_ ("Cuts each string at a delimiter.") },
  { "TfIdfVectorizer", 9, "T", "X -> Y", infer_tf_idf_vectorizer, DS_FAMILY_OTHER, ds_route_samples, 0,
    N_ ("Counts and weights the n-grams of each sequence of tokens.") },
  { NULL },
};

const DsOperatorTable ds_text_rules = { "", rows };
