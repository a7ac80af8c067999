/* A heading over a list of rows. A long list starts short and grows on request, so that it costs little. */
#pragma once

#include <dimscope/dimscope.h>
#include <gtk/gtk.h>

#define DS_TYPE_SECTION (ds_section_get_type ())
G_DECLARE_FINAL_TYPE (DsSection, ds_section, DS, SECTION, GtkBox)

/* Makes the row at `index`. */
typedef GtkWidget *(*DsRowFunc) (gpointer data, guint index);

/* It hides while it is empty. Its properties:
 *   title
 *   summary       a few quiet words at the end of the title's line, such as a count or a total
 *   description   a sentence under the title
 *   fold          set once: it starts folded, and makes no rows until it is opened. The settings remember
 *                 that under this name, unless the name is "". */
DsSection *ds_section_new (const char *title);
DsSection *ds_box_add_section (GtkBox *box, const char *title);

/* Adds something that is no row, such as a plot, after the rows. It is not mapped while the section is
 * folded. */
void ds_section_append (DsSection *self, GtkWidget *child);

/* Unfolds it. */
void ds_section_open (DsSection *self);

/* Replaces the rows. `destroy` may be NULL. */
void ds_section_fill (DsSection *self, guint count, DsRowFunc make_row, gpointer data,
                      GDestroyNotify destroy);

/* The data of a section whose rows stand for things of an analysis. */
typedef struct
{
  const DsAnalysis *analysis;
  GPtrArray *items;
  const DsNode *node; /* if they are its inputs or outputs */
} DsListing;

/* Fills it with a row for each of the items, which it takes over. `make_row` gets the listing. */
void ds_section_fill_listing (DsSection *self, DsListing listing, DsRowFunc make_row);

/* Fills it with labels and their values, in turn, and takes over `pairs`. */
void ds_section_fill_pairs (DsSection *self, char **pairs);

/* Fills it with a row for each of `sentences`, which it takes over and which may be NULL. */
void ds_section_fill_sentences (DsSection *self, char **sentences);

/* The row at `index`, or NULL if it has not been made. */
GtkWidget *ds_section_get_row (DsSection *self, guint index);

/* Makes the first `count` rows, where they are not made yet. */
void ds_section_show_rows (DsSection *self, guint count);

/* A row of `prefix`, then `body` in a column, then `suffix`. The ends may be NULL, and NULL ends `body`. */
GtkWidget *ds_row_new (GtkWidget *prefix, GtkWidget *suffix, GtkWidget *body, ...) G_GNUC_NULL_TERMINATED;

/* A label and its value, which has the CSS classes of `style`. */
GtkWidget *ds_pair_row_new (const char *name, const char *text, const char *style);

/* Makes a click on `row` activate `action` with `target`. */
GtkWidget *ds_row_link (GtkWidget *row, const char *action, GVariant *target);

void ds_box_clear (GtkBox *box);
