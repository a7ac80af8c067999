/* How often each operator occurs among some nodes. */
#include "panels/operator-counts.h"

#include "widgets/section.h"
#include "widgets/text.h"

#include <glib/gi18n.h>

typedef struct
{
  const DsNode *first;
  guint count;
} Tally;

gboolean
ds_nodes_share_operator (gconstpointer node, gconstpointer other)
{
  return g_str_equal (ds_node_get_op (node), ds_node_get_op (other))
         && g_str_equal (ds_node_get_domain (node), ds_node_get_domain (other));
}

static guint
hash_operator (gconstpointer node)
{
  return g_str_hash (ds_node_get_op (node));
}

static int
compare_tallies (gconstpointer a, gconstpointer b)
{
  const Tally *one = *(const Tally *const *) a, *other = *(const Tally *const *) b;

  return one->count != other->count ? (one->count > other->count ? -1 : 1)
                                    : strcmp (ds_node_get_op (one->first), ds_node_get_op (other->first));
}

static GtkWidget *
make_row (gpointer tallies, guint index)
{
  const Tally *tally = g_ptr_array_index ((GPtrArray *) tallies, index);
  g_autofree char *count = g_strdup_printf ("%'u", tally->count);
  GtkWidget *row = ds_row_new (NULL, ds_line_new (count, "numeric dim-label"),
                               ds_line_new (ds_node_get_op (tally->first), NULL),
                               ds_line_new (ds_node_get_domain (tally->first), "caption dim-label"), NULL);

  return ds_row_link (row, "win.list-operator", g_variant_new_uint32 (ds_node_get_id (tally->first)));
}

void
ds_add_operator_counts (GtkBox *box, const DsNode *const *nodes, guint count)
{
  g_autoptr (GHashTable) by_operator = g_hash_table_new (hash_operator, ds_nodes_share_operator);
  GPtrArray *tallies = g_ptr_array_new_with_free_func (g_free);
  g_autofree char *total = g_strdup_printf (ngettext ("%'u node", "%'u nodes", count), count);
  DsSection *section = ds_box_add_section (box, _ ("Operators"));

  for (guint i = 0; i < count; i++)
    {
      Tally *tally = g_hash_table_lookup (by_operator, nodes[i]);

      if (tally == NULL)
        {
          tally = g_memdup2 (&(Tally){ nodes[i] }, sizeof (Tally));
          g_ptr_array_add (tallies, tally);
          g_hash_table_insert (by_operator, (gpointer) nodes[i], tally);
        }
      tally->count++;
    }
  g_ptr_array_sort (tallies, compare_tallies);
  g_object_set (section, "summary", total, "fold", "operators", NULL);
  ds_section_fill (section, tallies->len, make_row, tallies, (GDestroyNotify) g_ptr_array_unref);
}
