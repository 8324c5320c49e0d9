"""The rules of `--eager`. They only write down what `analysis.program` has decided."""
