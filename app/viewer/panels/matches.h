/* The result of a query, as a list for GTK's list widgets.
 *
 * Items are blank, and cells look their match up by position. So a new result only changes the length of the
 * list and emits "updated": the rows on screen and the scroll position stay, and GTK rebuilds nothing. */
#pragma once

#include "document/query.h"

#include <gtk/gtk.h>

#define DS_TYPE_MATCHES (ds_matches_get_type ())
G_DECLARE_FINAL_TYPE (DsMatches, ds_matches, DS, MATCHES, GObject)

/* Runs the query on a thread, in place of any that is still running. */
void ds_matches_search (DsMatches *self, DsAnalysis *analysis, const DsQuery *query);

/* Shows those of the DsMatch in `list` that the model of `analysis` has, in place of a search. */
void ds_matches_set (DsMatches *self, DsAnalysis *analysis, const GArray *list);
gboolean ds_matches_is_searching (DsMatches *self);

/* The analysis that the matches belong to. */
DsAnalysis *ds_matches_get_analysis (DsMatches *self);

/* Just after a search, the list model has fewer items than this. */
guint ds_matches_get_count (DsMatches *self);

/* NULL past the end. */
const DsMatch *ds_matches_get (DsMatches *self, guint position);

/* Shows a match in the graph of the window that holds `widget`. */
void ds_matches_show (DsMatches *self, guint position, GtkWidget *widget);

typedef struct
{
  GtkWidget *(*make) (int column);
  void (*fill) (GtkWidget *cell, int column, DsMatches *matches, guint position);
} DsCellType;

GtkListItemFactory *ds_matches_new_factory (DsMatches *self, const DsCellType *type, int column);
