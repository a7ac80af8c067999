/* A verdict as a report for people, and as one for scripts. */
#pragma once

#include <dimscope/dimscope.h>

/* With `checked`, the model that ran alone, they also offer the types observed for its unknown tensors. */
void append_verify_report (GString *out, const DsVerdict *verdict, const DsModel *checked);
void append_verify_json (GString *out, const DsVerdict *verdict, const DsModel *checked);

/* Adds the verdict, as the member "verify", to the JSON object that `out` ends with. */
void insert_verify_json (GString *out, const DsVerdict *verdict);
