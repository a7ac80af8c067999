/* The table of the kinds of edit. The command line, the edits file, the window and completion all read it. */
#pragma once

#include "edit/pass.h"

/* Which passes an edit can bear on. */
typedef enum
{
  DS_BEARS_ON_LATER,  /* those that run after it */
  DS_BEARS_ON_ALL,    /* wherever it stands, so it is applied first */
  DS_BEARS_ON_PINNED, /* only those that see pins: any other effect shows in the symbols and the inputs */
} DsBearing;

typedef struct
{
  const char *flag;
  DsSyntax syntax;
  const char *example; /* NULL for DS_SYNTAX_NONE */

  /* Untranslated. The label has a %s for the text, if there is one; the rest are as in DsEditText. */
  const char *label, *summary, *invitation, *title, *hint;

  /* What it states, and how it rewrites the graph. Either may be NULL. */
  gboolean (*state) (DsDraft *draft, const DsClause *clause, GError **error);
  const DsPass *pass;
  DsBearing bearing;
  gboolean is_gathered; /* later edits of the kind, up to another pass, take effect with the first */
} DsEditRow;

/* By DsEditKind. */
extern const DsEditRow ds_edit_rows[];
