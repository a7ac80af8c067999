/* How many nodes of each operator a model has before and after it is simplified. */
#pragma once

#include <dimscope/dimscope.h>

/* A table of the operators whose number changed, under the totals. */
void append_operator_counts (GString *out, const DsModel *before, const DsModel *after);

/* The member "simplified" of the JSON report, with the comma before it. It lists every operator. */
void append_operator_counts_json (GString *out, const DsModel *before, const DsModel *after);
