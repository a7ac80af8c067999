/* The Python that models run in: the one that the user chose, which is remembered, or else the usual one. */
#pragma once

#include <adwaita.h>
#include <dimscope/dimscope.h>

DsRunner *ds_make_runner (DsRunnerFlags flags);

/* Asks for a Python, and remembers it. */
void ds_choose_python (GtkWindow *parent);

/* A row that names the runtime, and lets the user choose another. Its property "found" keeps its last value
 * while the row looks, and is TRUE at first. */
#define DS_TYPE_RUNTIME_ROW (ds_runtime_row_get_type ())
G_DECLARE_FINAL_TYPE (DsRuntimeRow, ds_runtime_row, DS, RUNTIME_ROW, AdwActionRow)
