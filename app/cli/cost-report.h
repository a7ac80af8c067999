/* The costs of a model, for people and for scripts. */
#pragma once

#include <dimscope/dimscope.h>

void append_cost_report (GString *out, DsAnalysis *analysis, DsCosts *costs);
void append_cost_json (GString *out, DsCosts *costs);
