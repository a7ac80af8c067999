/* The library's opaque types and its errors. */
#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

#define DS_PUBLIC __attribute__ ((visibility ("default")))

typedef struct DsModel DsModel;
typedef struct DsGraph DsGraph;
typedef struct DsNode DsNode;
typedef struct DsTensor DsTensor;
typedef struct DsEdits DsEdits;
typedef struct DsClause DsClause;
typedef struct DsAnalysis DsAnalysis;
typedef struct DsProblem DsProblem;
typedef struct DsDecision DsDecision;
typedef struct DsCondition DsCondition;
typedef struct DsSymbol DsSymbol;
typedef struct DsStep DsStep;

#define DS_ERROR (ds_error_quark ())

/* Why a call failed. Failures to read or write a file come in GLib's own domains. */
typedef enum
{
  DS_ERROR_NOT_A_MODEL, /* the file is not ONNX, or is damaged */
  DS_ERROR_LIMIT,       /* the model is past a documented limit */
  DS_ERROR_BAD_EDIT,    /* an edit is malformed, or names something that the model lacks */
  DS_ERROR_REFUSED,     /* an edit is well formed, but the model cannot run with it */
  DS_ERROR_CHANGED,     /* the model's file changed since it was opened */
  DS_ERROR_EXPORT,      /* writing would lose or overwrite data */
  DS_ERROR_NO_RUNTIME,  /* there is no ONNX Runtime to run a model in */
  DS_ERROR_NO_WEIGHTS,  /* a model cannot be run, since its external data is absent */
  DS_ERROR_RUN,         /* the runtime crashed, hung or ran out of memory, or a run lacks inputs that fit */
} DsError;

/**
 * ds_error_quark:
 *
 * Returns: the domain of #DsError
 */
DS_PUBLIC GQuark ds_error_quark (void);

/**
 * ds_error_get_reason:
 * @error: any error
 * @edit: (out) (optional): the index of the edit at fault, or -1
 *
 * The message of an error in one edit starts with that edit, as in "--set n=1.5: ".
 *
 * Returns: (transfer none): the message without that start
 */
DS_PUBLIC const char *ds_error_get_reason (const GError *error, int *edit);

G_END_DECLS
