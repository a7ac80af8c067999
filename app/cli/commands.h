/* The commands, each in the file of its name. */
#pragma once

#include "request.h"

ExitStatus run_infer (Request *request, char **arguments, GError **error);
ExitStatus run_cost (Request *request, char **arguments, GError **error);
ExitStatus run_profile (Request *request, char **arguments, GError **error);
ExitStatus run_explain (Request *request, char **arguments, GError **error);
ExitStatus run_extract (Request *request, char **arguments, GError **error);
ExitStatus run_verify (Request *request, char **arguments, GError **error);
ExitStatus run_diff (Request *request, char **arguments, GError **error);

/* The flags of ONNX Runtime's scripts, in scripts.c. */
gboolean is_inference_script_form (char **arguments);
gboolean is_fixing_script_form (char **arguments);
ExitStatus run_inference_script_form (Request *request, char **arguments, GError **error);
ExitStatus run_fixing_script_form (Request *request, char **arguments, GError **error);
