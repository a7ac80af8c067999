/* Checks a node's inputs against the signature of its rule, as rule.h describes it. */
#include "infer/state.h"

typedef struct
{
  const char *next;
  gboolean optional;
} Reader;

/* The letter of the next input, or 0 if there can be none. */
static char
read_letter (Reader *reader)
{
  if (*reader->next == '|')
    {
      reader->optional = TRUE;
      reader->next++;
    }
  if (*reader->next == '*')
    {
      reader->optional = TRUE;
      return reader->next[-1];
    }
  return *reader->next ? *reader->next++ : '\0';
}

/* What the letter asks for if `elem` is not that, or else NULL. */
static const char *
find_mismatch (char letter, DsElem elem)
{
  switch (letter)
    {
    case 'F':
    case 'G':
      return ds_elem_is_float (elem) ? NULL : _ ("a floating-point type");
    case 'i':
      return elem == DS_ELEM_INT64 || elem == DS_ELEM_INT32 ? NULL : _ ("int32 or int64");
    case 'l':
      return elem == DS_ELEM_INT64 ? NULL : "int64";
    case 'b':
      return elem == DS_ELEM_BOOL ? NULL : "bool";
    case 's':
      return elem == DS_ELEM_STRING ? NULL : "string";
    default:
      return NULL;
    }
}

/* `firsts` has, for each capital letter, 1 + the first input that gave it a type. */
static void
check_input (DsRule *rule, guint index, char letter, guint *firsts)
{
  const DsValue *value = rule->inputs[index];
  const char *name = rule->node->inputs[index]->name;
  const char *expected;
  guint *first;

  if (letter == '.' || (!value->elem && !value->container))
    return;
  if (value->container)
    {
      ds_rule_invalid (rule, _ ("its input %s must be a tensor"), name);
      return;
    }
  expected = find_mismatch (letter, value->elem);
  if (expected)
    ds_rule_invalid (rule, _ ("its input %s has the type %s, but must have %s"), name,
                     ds_elem_name (value->elem), expected);
  if (!g_ascii_isupper (letter))
    return;
  first = &firsts[letter - 'A'];
  if (!*first)
    *first = index + 1;
  else if (rule->inputs[*first - 1]->elem != value->elem)
    ds_rule_invalid (rule, _ ("its inputs must have one type, but %s is %s and %s is %s"),
                     rule->node->inputs[*first - 1]->name, ds_elem_name (rule->inputs[*first - 1]->elem),
                     name, ds_elem_name (value->elem));
}

void
ds_check_signature (DsRule *rule)
{
  const DsNode *node = rule->node;
  Reader reader = { rule->entry->signature, FALSE };
  guint firsts['Z' - 'A' + 1] = { 0 };

  for (guint i = 0; i <= node->n_inputs; i++)
    {
      char letter = read_letter (&reader);
      gboolean present = i < node->n_inputs && node->inputs[i];

      if (present && letter)
        check_input (rule, i, letter, firsts);
      else if (present)
        ds_rule_invalid (rule, _ ("it has too many inputs for opset %d"), ds_rule_opset (rule));
      else if (letter && !reader.optional)
        ds_rule_invalid (rule, _ ("it lacks input %u"), i);
    }
}

DsElem
ds_find_type_by_signature (DsRule *rule, int index)
{
  Reader reader = { rule->entry ? rule->entry->signature : "", FALSE };
  Reader others = reader;
  char letter = '\0';

  for (int i = 0; i <= index; i++)
    letter = read_letter (&reader);
  for (guint i = 0; g_ascii_isupper (letter) && i < rule->node->n_inputs; i++)
    if (read_letter (&others) == letter && rule->inputs[i]->elem)
      return rule->inputs[i]->elem;
  if (letter == 'l')
    return DS_ELEM_INT64;
  if (letter == 'b')
    return DS_ELEM_BOOL;
  return letter == 's' ? DS_ELEM_STRING : DS_ELEM_UNKNOWN;
}
