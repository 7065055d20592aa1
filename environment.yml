# Everything that building and running lpf needs, for machines where you are not root.
# The commands that read English are left out; docs/install.md has the steps.
name: lpf
channels:
  - conda-forge
dependencies:
  - gcc>=16
  - gxx>=16
  - cmake>=4.4
  - ninja
  - tbb-devel
  - libabseil
  - fmt
  - libhwy
  - cli11
  - nlohmann_json
  - hdf5
  - matplotlib-base
