/* Operators that select, scale and encode features, and those on maps. */
#include "check.h"

TEST (selects_and_joins)
{
  check ("ai.onnx.ml::ArrayFeatureExtractor(float[N,8], {0,3})", "float[N,2]");
  check ("ai.onnx.ml::ArrayFeatureExtractor(float[8], {0,3})", "float[1,2]");
  check ("ai.onnx.ml::FeatureVectorizer<inputdimensions=[2,3]>(float[N,2], float[N,3])", "float[N,5]");
}

TEST (scales)
{
  check ("ai.onnx.ml::Normalizer<norm=\"L2\">(int64[N,3])", "float[N,3]");
  check ("ai.onnx.ml::Binarizer(float[N,3])", "float[N,3]");
  check_conflict ("ai.onnx.ml::Scaler<scale=[1.0,2.0], offset=[0.0,0.0]>(float[N,3])", "3 and 2");
}

TEST (encodes)
{
  check ("ai.onnx.ml::OneHotEncoder<cats_strings=[\"a\",\"b\"]>(string[N,1])", "float[N,1,2]");
  check ("ai.onnx.ml::CategoryMapper<cats_strings=[\"a\"], cats_int64s=[1]>(int64[N])", "string[N]");
  check ("ai.onnx.ml::LabelEncoder<keys_strings=[\"a\"], values_floats=[1.0]>(string[N])", "float[N]");
}

TEST (maps)
{
  check ("ai.onnx.ml::DictVectorizer<string_vocabulary=[\"a\",\"b\"]>(map(string, float[]))", "float[1,2]");
  check ("ai.onnx.ml::CastMap<cast_to=\"TO_INT64\", map_form=\"SPARSE\", max_map=5>(map(int64, float[]))",
         "int64[1,5]");
  check ("SequenceLength(ai.onnx.ml::ZipMap<classlabels_int64s=[0,1]>(float[N,2]))", "int64[] = [N]");
  check_conflict ("ai.onnx.ml::ZipMap<classlabels_int64s=[0,1]>(float[N,3])", "3 and 2");
}
