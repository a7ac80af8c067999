/* The names that the specification gives to inputs, and the attributes that people look for. */
#include "operands.h"

#include "notation.h"

#define MOST_NUMBERS 12

static gboolean
has_word (const char *words, const char *word)
{
  gsize length = strlen (word);

  for (const char *at = words; *at != '\0'; at += strspn (at, " "))
    {
      gsize here = strcspn (at, " ");

      if (here == length && strncmp (at, word, length) == 0)
        return TRUE;
      at += here;
    }
  return FALSE;
}

char *
ds_operand_get_name (const DsNode *node, guint index)
{
  char *name = ds_node_format_input_name (node, index);

  return name != NULL ? name : g_strdup_printf ("#%u", index);
}

static gboolean
is_all (const DsNode *node, const char *name, gint64 number)
{
  guint count = 0;
  const gint64 *numbers = ds_node_get_integers (node, name, &count);

  for (guint i = 0; numbers != NULL && i < count; i++)
    if (numbers[i] != number)
      return FALSE;
  return TRUE;
}

static gboolean
is_string (const DsNode *node, const char *name, const char *string)
{
  g_auto (GStrv) strings = ds_node_list_strings (node, name);

  return strings != NULL && g_strcmp0 (strings[0], string) == 0;
}

char *
ds_attribute_write (const DsNode *node, const char *name, const char *value)
{
  guint count = 0;
  const gint64 *numbers = ds_node_get_integers (node, name, &count);
  GString *text = g_string_new ("= ");

  for (guint i = 0; numbers != NULL && i < MIN (count, MOST_NUMBERS); i++)
    {
      g_autofree char *number = g_strdup_printf ("%" G_GINT64_FORMAT, numbers[i]);

      g_string_append_printf (text, "%s%s", i > 0 ? ", " : "", ds_name_limit (number));
    }
  g_string_replace (text, "-", "−", 0);
  g_string_append (text, numbers == NULL || count == 0 ? value : count > MOST_NUMBERS ? ", …" : "");
  return g_string_free (text, FALSE);
}

gboolean
ds_attribute_matters (const DsNode *node, const char *name)
{
  if (has_word ("strides dilations group", name))
    return !is_all (node, name, 1);
  if (has_word ("pads ceil_mode transA transB", name))
    return !is_all (node, name, 0);
  if (g_str_equal (name, "auto_pad"))
    return !is_string (node, name, "NOTSET");

  /* A convolution's weight shows its kernel. */
  if (g_str_equal (name, "kernel_shape"))
    return ds_node_get_family (node) != DS_FAMILY_LAYER;

  return has_word ("axis axes perm split starts ends mode equation blocksize direction hidden_size num_heads "
                   "q_num_heads kv_num_heads num_groups bits activation",
                   name)
         || (*ds_node_get_domain (node) != '\0' && ds_node_get_family (node) == DS_FAMILY_OTHER);
}
