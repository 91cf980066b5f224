channels:
  - conda-forge
dependencies:
  - seaweedfs=4.18
