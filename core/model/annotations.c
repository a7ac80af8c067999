/* A node's attributes by type, its doc string and metadata, and the source line that those record. */
#include "base/i18n.h"
#include "model/graph.h"
#include "model/text.h"

#include <dimscope/details.h>

#define IS_OF_TYPE(attribute, name) ((attribute)->type == ONNX__ATTRIBUTE_PROTO__ATTRIBUTE_TYPE__##name)

/* Old files state no type, and writers may leave out a zero, so either tells that there is one value. */
const gint64 *
ds_node_get_integers (const DsNode *node, const char *name, guint *count)
{
  g_return_val_if_fail (node != NULL && name != NULL && count != NULL, NULL);

  const Onnx__AttributeProto *attribute = ds_node_find_attribute (node, name);
  gboolean is_single = attribute != NULL && (attribute->has_i || IS_OF_TYPE (attribute, INT));

  *count = is_single ? 1 : attribute != NULL ? attribute->n_ints : 0;
  return *count == 0 ? NULL : is_single ? &attribute->i : attribute->ints;
}

const float *
ds_node_get_floats (const DsNode *node, const char *name, guint *count)
{
  g_return_val_if_fail (node != NULL && name != NULL && count != NULL, NULL);

  const Onnx__AttributeProto *attribute = ds_node_find_attribute (node, name);
  gboolean is_single = attribute != NULL && (attribute->has_f || IS_OF_TYPE (attribute, FLOAT));

  *count = is_single ? 1 : attribute != NULL ? attribute->n_floats : 0;
  return *count == 0 ? NULL : is_single ? &attribute->f : attribute->floats;
}

char **
ds_node_list_strings (const DsNode *node, const char *name)
{
  g_return_val_if_fail (node != NULL && name != NULL, NULL);

  const Onnx__AttributeProto *attribute = ds_node_find_attribute (node, name);
  gboolean is_single = attribute != NULL && (attribute->has_s || IS_OF_TYPE (attribute, STRING));
  gsize count = is_single ? 1 : attribute != NULL ? attribute->n_strings : 0;
  char **list = count > 0 ? g_new0 (char *, count + 1) : NULL;

  for (gsize i = 0; i < count; i++)
    {
      ProtobufCBinaryData bytes = is_single ? attribute->s : attribute->strings[i];

      list[i] = bytes.len > 0 ? g_string_free (ds_text_escape (bytes.data, bytes.len), FALSE) : g_strdup ("");
    }
  return list;
}

const char *
ds_node_get_doc (const DsNode *node)
{
  g_return_val_if_fail (node != NULL, NULL);

  const char *doc = node->proto->doc_string;
  return doc != NULL && doc[0] != '\0' ? doc : NULL;
}

char **
ds_node_list_metadata (const DsNode *node)
{
  g_return_val_if_fail (node != NULL, NULL);

  g_autoptr (GStrvBuilder) list = g_strv_builder_new ();
  for (gsize i = 0; i < node->proto->n_metadata_props; i++)
    {
      const Onnx__StringStringEntryProto *entry = node->proto->metadata_props[i];

      g_strv_builder_add_many (list, entry->key != NULL ? entry->key : "",
                               entry->value != NULL ? entry->value : "", NULL);
    }
  return g_strv_builder_end (list);
}

/* Each has the groups file, line and function, and may have one for the code. */
static const struct
{
  const char *pattern;
  gboolean starts_innermost;
} trace_forms[] = {
  { "^ *File \"([^\"\n]+)\", line ([0-9]+), in ([^\n]+)(?:\n +(?!File \")([^\n]+))?", FALSE }, /* Python's */
  { "^([^\n]+\\.py)\\(([0-9]+)\\): ([^\n]+)", TRUE }, /* TorchScript's */
};

static char *
format_frame (char **groups)
{
  const char *name = groups[1] + strlen (groups[1]);

  while (name > groups[1] && name[-1] != '/' && name[-1] != '\\')
    name--;

  /* Translators: a file, a line number and a function. */
  g_autofree char *place = g_strdup_printf (_ ("%s:%s in %s"), name, groups[2], groups[3]);
  return g_strjoin ("\n", place, groups[4], NULL);
}

static char *
find_frame (const char *trace, const char *pattern, gboolean starts_innermost)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_auto (GStrv) best = NULL;
  gboolean best_is_own = FALSE;

  for (g_regex_match (regex, trace, 0, &match); g_match_info_matches (match); g_match_info_next (match, NULL))
    {
      g_auto (GStrv) groups = g_match_info_fetch_all (match);
      gboolean is_own = strstr (groups[1], "/torch/") == NULL && strstr (groups[1], "\\torch\\") == NULL;

      if (best == NULL || is_own > best_is_own || (is_own == best_is_own && !starts_innermost))
        {
          g_strfreev (best);
          best = g_steal_pointer (&groups);
          best_is_own = is_own;
        }
    }
  return best != NULL ? format_frame (best) : NULL;
}

char *
ds_node_format_source (const DsNode *node)
{
  g_return_val_if_fail (node != NULL, NULL);

  const Onnx__NodeProto *proto = node->proto;
  char *source = NULL;

  for (gsize i = 0; i <= proto->n_metadata_props; i++)
    {
      const char *text = i < proto->n_metadata_props ? proto->metadata_props[i]->value : proto->doc_string;

      for (gsize form = 0; text != NULL && source == NULL && form < G_N_ELEMENTS (trace_forms); form++)
        source = find_frame (text, trace_forms[form].pattern, trace_forms[form].starts_innermost);
    }
  return source;
}
