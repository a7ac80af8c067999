/* The popover that asks for an edit: an entry, the offers of a prompt, and the reason for a refusal. */
#pragma once

#include "dialogs/prompt.h"

#include <gtk/gtk.h>

#define DS_TYPE_EDIT_POPOVER (ds_edit_popover_get_type ())
G_DECLARE_FINAL_TYPE (DsEditPopover, ds_edit_popover, DS, EDIT_POPOVER, GtkPopover)

/* It closes whenever the analysis of `document` changes. */
GtkWidget *ds_edit_popover_new (DsDocument *document);

/* Pops up. `text` is what the entry starts with, or NULL for the prompt's own. */
void ds_edit_popover_ask (DsEditPopover *self, DsPrompt prompt, const char *text);
