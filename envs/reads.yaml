channels: [conda-forge, bioconda, nodefaults]
dependencies:
  - python>=3.11
  - star>=2.7.10b,<2.8
  - sra-tools>=3
  - gzip
  - htseq>=2.1.2,<2.2
  - numpy>=2
  - pandas>=2.2
  - pysam>=0.22
  - requests>=2.32
  - tenacity>=9
  - tqdm>=4.66
  - urllib3>=2.2
  - xopen>=2
