/* The names that the specification gives to inputs, and the attributes that people look for. */
#include "operands.h"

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

/* Whether `value` is the one digit, or a list of nothing else. */
static gboolean
is_all (const char *value, char digit)
{
  for (const char *c = value; *c != '\0'; c++)
    if (g_ascii_isalnum (*c) && (*c != digit || g_ascii_isalnum (c[1])))
      return FALSE;
  return TRUE;
}

gboolean
ds_attribute_matters (const DsNode *node, const char *name, const char *value)
{
  if (has_word ("strides dilations group", name))
    return !is_all (value, '1');
  if (has_word ("pads ceil_mode transA transB", name))
    return !is_all (value, '0');
  if (g_str_equal (name, "auto_pad"))
    return strstr (value, "NOTSET") == NULL;

  /* A convolution's weight shows its kernel. */
  if (g_str_equal (name, "kernel_shape"))
    return ds_node_get_family (node) != DS_FAMILY_LAYER;

  return has_word ("axis axes perm split starts ends mode equation blocksize direction hidden_size num_heads "
                   "q_num_heads kv_num_heads num_groups bits activation",
                   name)
         || (*ds_node_get_domain (node) != '\0' && ds_node_get_family (node) == DS_FAMILY_OTHER);
}
