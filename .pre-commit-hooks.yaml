# A file's migration depends on the modules around it, so both hooks take a folder, not file names.
- id: migrator
  name: migrator
  description: Rewrites TensorFlow 1 code for TensorFlow 2.
  entry: migrator --in-place
  args: ["."]
  language: python
  types_or: [python, jupyter]
  pass_filenames: false
- id: migrator-check
  name: migrator (check)
  description: Fails on TensorFlow 1 code, and writes nothing.
  entry: migrator --check
  args: ["."]
  language: python
  types_or: [python, jupyter]
  pass_filenames: false
