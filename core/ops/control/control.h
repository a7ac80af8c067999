/* The rules of operators that run graphs. */
#pragma once

#include "infer/scope.h"

void ds_infer_call (DsRule *rule);
void ds_infer_if (DsRule *rule);
void ds_infer_loop (DsRule *rule);
void ds_infer_scan_8 (DsRule *rule);
void ds_infer_scan (DsRule *rule);
void ds_infer_sequence_map (DsRule *rule);

DsRoute ds_route_scan (DsStart start);

/* Runs a body once for all of `trips` trips, in a scope that the caller has entered and must leave. */
void ds_run_body (DsRule *rule, const DsGraph *body, DsExpr trips);

/* Leaves that scope. What the body needs, the model needs unless there is no trip. */
void ds_leave_body (DsRule *rule, const DsScope *scope, const DsGraph *body, DsExpr trips);

/* Outputs the tensors of `trips` trips, stacked along `axis`. `each` holds what they share. */
void ds_output_stacked (DsRule *rule, int index, const DsValue *each, DsExpr trips, gint64 axis,
                        const DsTensor *from);
