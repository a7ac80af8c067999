/* What the panels that show costs share. */
#include "cost/cost.h"

#define MOST_SIZES 6

void
ds_panel_follow_costs (gpointer panel)
{
  static const char *const signals[] = { "costs-changed", "sizes-changed" };

  for (gsize i = 0; i < G_N_ELEMENTS (signals) && !g_object_get_data (panel, "follows-costs"); i++)
    g_signal_connect_object (ds_panel_get_document (panel), signals[i], G_CALLBACK (ds_panel_queue_refresh),
                             panel, G_CONNECT_SWAPPED);
  g_object_set_data (panel, "follows-costs", panel);
}

char *
ds_describe_example (DsDocument *document, const char *skipped)
{
  const DsSizes *example = ds_document_get_example (document);
  GString *text = g_string_new (NULL);
  guint count, n_listed = 0;
  const DsSymbol *const *symbols = ds_analysis_get_symbols (ds_document_get_analysis (document), &count);

  for (guint i = 0; example != NULL && i < count && n_listed <= MOST_SIZES; i++)
    {
      const char *name = ds_symbol_get_name (symbols[i]);

      if (ds_symbol_get_status (symbols[i]) != DS_STATUS_SYMBOLIC || g_strcmp0 (name, skipped) == 0)
        continue;
      g_string_append (text, n_listed > 0 ? ", " : "");
      if (n_listed++ < MOST_SIZES)
        g_string_append_printf (text, "%s\u00a0=\u00a0%" G_GINT64_FORMAT, name, ds_sizes_get (example, name));
      else
        g_string_append (text, "…");
    }
  return g_string_free (text, n_listed == 0);
}
