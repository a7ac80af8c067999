/* Writes the title and the lines of each box, and makes the box large enough for them. */
#include "config.h"

#include "label.h"
#include "lines.h"
#include "operands.h"
#include "stages.h"

#include <glib/gi18n-lib.h>
#include <math.h>

enum
{
  LONGEST_TEXT = 48,
  MOST_OPERAND_LINES = 5,
  MOST_ATTRIBUTE_LINES = 4,
  NARROWEST_BOX = 64,
  WIDEST_BOX = 300,
  WIDEST_LABEL = 330,
  ROOM_TO_GROW = 10, /* for an edit that makes a value longer */
  ICON_WIDTH = 18,
};

typedef struct
{
  DsScene *scene;
  DsWording wording;
  const DsMetrics *metrics;
} Writer;

static const char *
keep (DsScene *scene, const char *text)
{
  g_autofree char *short_text = ds_text_shorten (text, LONGEST_TEXT);

  return g_string_chunk_insert_const (scene->strings, short_text);
}

static void
add_line (DsScene *scene, DsLine line)
{
  line.name = keep (scene, line.name);
  if (line.value != NULL)
    line.value = keep (scene, line.value);
  g_array_append_val (scene->lines, line);
}

static void
add_note (DsScene *scene, const char *text)
{
  add_line (scene, (DsLine){ DS_LINE_NOTE, text, "" });
}

static void
add_operand_lines (DsScene *scene, const DsNode *node)
{
  guint count, written = 0;
  const DsTensor *const *inputs = ds_node_get_inputs (node, &count);

  for (guint i = 0; i < count; i++)
    {
      if (inputs[i] == NULL)
        continue;

      guint producer = ds_outline_find (scene->outline, ds_tensor_get_producer (inputs[i]));
      gboolean folded = producer != DS_NONE && scene->states[producer] == DS_NODE_FOLDED;
      if ((folded || ds_tensor_is_stored (inputs[i])) && written++ < MOST_OPERAND_LINES)
        {
          g_autofree char *name = ds_operand_get_name (node, i);

          add_line (scene, (DsLine){ folded ? DS_LINE_FOLDED : DS_LINE_STORED, name, .tensor = inputs[i] });
        }
    }

  if (written > MOST_OPERAND_LINES)
    {
      guint more = written - MOST_OPERAND_LINES;
      g_autofree char *note =
          g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "and %u more", "and %u more", more), more);

      add_note (scene, note);
    }
}

static void
add_attribute_lines (DsScene *scene, const DsNode *node)
{
  g_auto (GStrv) attributes = ds_node_list_attributes (node);
  guint written = 0;

  for (char **pair = attributes; *pair != NULL && written < MOST_ATTRIBUTE_LINES; pair += 2)
    if (ds_attribute_matters (node, pair[0]))
      {
        g_autofree char *value = ds_attribute_write (node, pair[0], pair[1]);

        add_line (scene, (DsLine){ DS_LINE_NOTE, pair[0], value });
        written++;
      }
}

static void
add_subgraph_lines (DsScene *scene, const DsNode *node)
{
  guint count;
  const DsGraph *const *graphs = ds_node_get_subgraphs (node, &count);

  for (guint i = 0; i < MIN (count, MOST_OPERAND_LINES); i++)
    {
      const char *path = ds_graph_get_name (graphs[i]);
      const char *slash = strrchr (path, '/');
      guint size;

      ds_graph_get_nodes (graphs[i], &size);

      g_autofree char *value =
          g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u node", "%u nodes", size), size);
      add_line (scene,
                (DsLine){ DS_LINE_SUBGRAPH, slash != NULL ? slash + 1 : path, value, .graph = graphs[i] });
    }
}

/* Names the two heavy operators that the group has most of, such as "9 MatMul, 1 Conv". */
static char *
summarize_layers (const DsOutline *outline, const DsGroup *group)
{
  g_autoptr (GHashTable) counts = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) ops = g_ptr_array_new ();
  GString *summary = g_string_new (NULL);

  for (guint i = group->first; i < group->end; i++)
    if (ds_node_get_family (outline->nodes[i]) == DS_FAMILY_LAYER)
      {
        gpointer op = (gpointer) ds_node_get_op (outline->nodes[i]);
        guint count = GPOINTER_TO_UINT (g_hash_table_lookup (counts, op));

        if (g_hash_table_insert (counts, op, GUINT_TO_POINTER (count + 1)))
          g_ptr_array_add (ops, op);
      }

  for (guint i = 0; i < MIN (ops->len, 2); i++)
    g_string_append_printf (summary, "%s%u %s", i > 0 ? ", " : "",
                            GPOINTER_TO_UINT (g_hash_table_lookup (counts, ops->pdata[i])),
                            (const char *) ops->pdata[i]);
  return g_string_free (summary, FALSE);
}

static void
add_group_lines (DsScene *scene, const DsGroup *group)
{
  guint size = group->end - group->first;
  g_autofree char *nodes = g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "%u node", "%u nodes", size), size);
  g_autofree char *layers = summarize_layers (scene->outline, group);

  add_line (scene, (DsLine){ DS_LINE_NOTE, nodes, layers });
}

static const char *
last_part (const char *name)
{
  const char *slash = strrchr (name, '/');

  return slash != NULL && slash[1] != '\0' ? slash + 1 : name;
}

/* Such as "rotary_emb/Cast", which is enough to recognize a box that is far away. */
static char *
describe_far_box (const DsScene *scene, const DsBox *box)
{
  if (box->group != NULL)
    return g_strdup (box->group->title);
  if (box->node == NULL)
    return g_strdup (ds_tensor_get_name (ds_scene_get_tensors (scene, box->tensors)[0]));

  const DsGroup *group = scene->outline->innermost[ds_outline_find (scene->outline, box->node)];
  while (group != NULL && group->kind != DS_GROUP_SCOPE)
    group = group->parent;

  const char *name = last_part (ds_node_get_name (box->node));
  return group != NULL ? g_strconcat (group->title, "/", name, NULL) : g_strdup (name);
}

static char *
describe_terminal (DsScene *scene, const DsBox *box)
{
  const DsTensor *const *tensors = ds_scene_get_tensors (scene, box->tensors);
  guint more = box->tensors.count - 1;

  if (more > 0)
    {
      g_autofree char *note =
          g_strdup_printf (g_dngettext (GETTEXT_PACKAGE, "and %u more", "and %u more", more), more);

      add_note (scene, note);
    }
  return g_strdup (ds_tensor_get_name (tensors[0]));
}

/* Adds the box's lines, and returns its title. */
static char *
describe_box (DsScene *scene, const DsBox *box)
{
  switch (box->kind)
    {
    case DS_BOX_NODE:
      add_operand_lines (scene, box->node);
      add_attribute_lines (scene, box->node);
      add_subgraph_lines (scene, box->node);
      return g_strdup (ds_node_get_op (box->node));
    case DS_BOX_GROUP:
      add_group_lines (scene, box->group);
      return g_strdup (box->group->title);
    case DS_BOX_STUB_FROM:
    case DS_BOX_STUB_TO:
      return describe_far_box (scene, ds_scene_box (scene, box->other_end));
    default:
      return describe_terminal (scene, box);
    }
}

static double
measure_line (const Writer *writer, const DsLine *line)
{
  g_autoptr (DsLineValue) value = ds_line_value_new (line, &writer->wording);
  double width = ds_metrics_measure (writer->metrics, DS_FONT_TEXT, line->name) + DS_LINE_SPACING
                 + ds_metrics_measure (writer->metrics, DS_FONT_TEXT, value->text);

  if (line->kind == DS_LINE_FOLDED)
    return width + ICON_WIDTH + ROOM_TO_GROW;
  return line->kind == DS_LINE_SUBGRAPH ? width + ICON_WIDTH : width;
}

static void
size_box (const Writer *writer, DsBox *box)
{
  gboolean is_link = ds_box_is_link (box);
  double width = ds_metrics_measure (writer->metrics, is_link ? DS_FONT_TEXT : DS_FONT_TITLE, box->title);

  if (is_link || box->kind == DS_BOX_GROUP || box->tensors.count > 1)
    width += ICON_WIDTH;
  if (ds_box_get_stack_height (box) > 0)
    {
      g_autofree char *count = ds_box_format_count (box);

      width += DS_LINE_SPACING + ds_metrics_measure (writer->metrics, DS_FONT_TEXT, count);
    }
  for (guint i = box->lines.first; i < ds_span_end (box->lines); i++)
    width = fmax (width, measure_line (writer, ds_scene_line (writer->scene, i)));

  /* Whole, even widths keep lines sharp, and let blocks that are alike share a layout. */
  box->area.width = CLAMP (8 * ceil ((width + 2 * DS_BOX_PADDING + 2) / 8), NARROWEST_BOX, WIDEST_BOX);
  box->area.height = is_link ? 22 : DS_TITLE_HEIGHT;
  if (box->lines.count > 0)
    box->area.height += box->lines.count * DS_LINE_HEIGHT + 6;
}

static void
size_outlet (const Writer *writer, DsOutlet *outlet)
{
  g_autoptr (DsLabel) label =
      ds_label_new (&writer->wording, ds_scene_get_tensors (writer->scene, outlet->tensors),
                    outlet->tensors.count, writer->metrics, WIDEST_LABEL);
  double width = fmin (ds_metrics_measure (writer->metrics, DS_FONT_TEXT, label->text), WIDEST_LABEL);

  /* An unknown shape is short now, and long once the user has settled its cause. */
  outlet->width = 8 * ceil ((fmax (width + ROOM_TO_GROW, 96) + 2 * DS_LABEL_PADDING) / 8);
}

void
ds_scene_add_captions (DsScene *scene, const DsAnalysis *analysis, const DsMetrics *metrics)
{
  g_autoptr (DsNotation) notation = ds_notation_new (analysis);
  Writer writer = { scene, { analysis, notation }, metrics };

  for (guint i = 0; i < scene->boxes->len; i++)
    {
      DsBox *box = ds_scene_box (scene, i);
      guint first = scene->lines->len;
      g_autofree char *title = describe_box (scene, box);

      box->title = keep (scene, title);
      box->lines = (DsSpan){ first, scene->lines->len - first };
      size_box (&writer, box);
    }
  for (guint i = 0; i < scene->outlets->len; i++)
    size_outlet (&writer, ds_scene_outlet (scene, i));
}
