/* Reads the lists of words on a row: the names of its inputs and outputs, and its defaults. */
#include "ops/ports.h"

#include <string.h>

static const char *
next_word (const char *word)
{
  word += strcspn (word, " ");
  return word + strspn (word, " ");
}

static DsPorts
read_ports (const char *text)
{
  DsPorts ports = { text };

  for (const char *word = text; *word && *word != '-'; word = next_word (word))
    {
      ports.count++;
      ports.n_repeated += word[strcspn (word, " *")] == '*';
    }
  return ports;
}

DsPorts
ds_ports_inputs (const DsOperator *row)
{
  return read_ports (row && row->ports ? row->ports : "");
}

DsPorts
ds_ports_outputs (const DsOperator *row)
{
  return read_ports (row && row->ports ? next_word (strstr (row->ports, "->")) : "");
}

int
ds_ports_find (DsPorts ports, const char *name)
{
  const char *word = ports.text;
  gsize length = strlen (name);

  for (int i = 0; i < ports.count; i++, word = next_word (word))
    if (strcspn (word, " *") == length && strncmp (word, name, length) == 0)
      return i;
  return -1;
}

char *
ds_ports_get_name (DsPorts ports, guint index)
{
  guint n_single = ports.count - ports.n_repeated;
  const char *word = ports.text;

  if (index >= n_single && ports.n_repeated == 0)
    return NULL;
  for (guint i = index < n_single ? index : n_single + (index - n_single) % ports.n_repeated; i > 0; i--)
    word = next_word (word);

  int length = (int) strcspn (word, " *");

  return index < n_single ? g_strndup (word, length)
                          : g_strdup_printf ("%.*s[%u]", length, word, (index - n_single) / ports.n_repeated);
}

const char *
ds_find_default (const DsOperator *row, const char *name)
{
  gsize length = strlen (name);

  for (const char *word = row && row->defaults ? row->defaults : ""; *word; word = next_word (word))
    if (strncmp (word, name, length) == 0 && word[length] == '=')
      return word + length + 1;
  return NULL;
}
