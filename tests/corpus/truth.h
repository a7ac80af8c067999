/* The recorded runs of a corpus model. README.md describes the fields. */
#pragma once

#include "formula.h"

#include <json-glib/json-glib.h>

/* `name` is such as "models/bert". */
JsonObject *truth_load (const char *name);

guint truth_count_runs (JsonObject *truth);

/* The input dims of one run. */
Sizes *truth_get_sizes (JsonObject *truth, guint run, const DsAnalysis *analysis);

/* Pins each input dim of one run. */
DsEdits *truth_get_pins (JsonObject *truth, guint run);

/* The model, without the declared shapes that the record says to forget. */
DsModel *truth_open_model (JsonObject *truth, const char *name);
