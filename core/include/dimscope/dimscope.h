/* libdimscope: symbolic shape inference and editing for ONNX models.
 *
 *   model + edits -> analysis -> report or written model
 *
 * Models and analyses never change once made, and any thread may read them. All text is valid UTF-8, but
 * may hold any character that a model holds: escape it for wherever it is shown. Enums may gain values. */
#pragma once

#include <dimscope/analysis.h>
#include <dimscope/array.h>
#include <dimscope/costs.h>
#include <dimscope/decisions.h>
#include <dimscope/details.h>
#include <dimscope/diff.h>
#include <dimscope/edits.h>
#include <dimscope/export.h>
#include <dimscope/findings.h>
#include <dimscope/model.h>
#include <dimscope/operators.h>
#include <dimscope/profile.h>
#include <dimscope/sizes.h>
#include <dimscope/types.h>
#include <dimscope/verify.h>
