# For every rule that runs no outside program. A test keeps the versions equal to pyproject.toml's.
channels: [conda-forge, nodefaults]
dependencies:
  - python>=3.11
  - anndata>=0.12
  - h5py>=3.11
  - jinja2>=3.1
  - jsonschema>=4.18
  - matplotlib-base>=3.9
  - numba>=0.61
  - numpy>=2
  - pandas>=2.2
  - pillow>=10
  - python-igraph>=0.11.8
  - pyyaml>=6
  - requests>=2.32
  - scikit-learn>=1.6
  - scipy>=1.15
  - tenacity>=9
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - urllib3>=2.2
  - xopen>=2
  - pip
  - pip: [python-calamine>=0.12]
