/* Operators on strings and tokens. */
#include "check.h"

TEST (work_element_by_element)
{
  check ("StringConcat(string[N,1], string[S])", "string[N,S]");
  check ("RegexFullMatch<pattern=\"a\">(string[N])", "bool[N]");
  check ("a, b = StringSplit(string[N])", "string[N,?]; int64[N]");
}

TEST (only_stop_words_change_the_length)
{
  check ("StringNormalizer<locale=\"C\">(string[1,S])", "string[1,S]");
  check ("StringNormalizer<locale=\"C\", stopwords=[\"a\"]>(string[1,S])", "string[1,?]");
}

TEST (counts_ngrams)
{
  check ("TfIdfVectorizer<mode=\"TF\", min_gram_length=1, max_gram_length=1, max_skip_count=0, "
         "ngram_counts=[0], ngram_indexes=[4,1], pool_int64s=[7,8]>(int64[N,S])",
         "float[N,5]");
}
