# The linters, pinned because another version formats and warns differently. Only `make lint` needs them.
name: playhead-lint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  - clang=22.1.0
