/* Asks the user for a file, with the desktop's own chooser. */
#pragma once

#include <gtk/gtk.h>

typedef struct
{
  const char *title;
  const char *name;        /* to suggest for a new file, or NULL to open an existing one */
  const char *beside;      /* a file in whose folder to start, or NULL */
  const char *kind;        /* of the files to show, or NULL for all */
  const char *suffixes[4]; /* that they have */
  const char *option;      /* the label of a check box, or NULL */
} DsFileQuestion;

typedef void (*DsFileAnswerFunc) (GtkWindow *parent, const char *path, gboolean option, GVariant *context);

/* Calls `answer` with `context`, which may be NULL, if the user chooses a file while `parent` is open. */
void ds_choose_file (GtkWindow *parent, const DsFileQuestion *question, DsFileAnswerFunc answer,
                     GVariant *context);

/* The path of `file`, or else NULL after telling the user that it has none. */
const char *ds_get_local_path (GtkWindow *parent, GFile *file);
