# Name your files here, then run `tfensemble`. Relative paths start at the folder that you run it in.
# Every key is described in config/README.md, under the folder that `tfensemble path` prints.

tfs:
  # The genes that your TF binds, by id or symbol, one a line.
  - {name: MY_TF, species: yeast, targets: targets.txt}
  # Or peaks, as BED or narrowPeak:
  # - {name: CTCF, species: my_species, peaks: ctcf.narrowPeak}
  # Or bound sequences, which need no species:
  # - {name: FOXA1, positives: bound.fa, predict: new.fa}

# Yeast is built in. Any other species needs an entry.
# species:
#   my_species:
#     genome: genome.fa.gz
#     genes: genes.gff3
#     upstream: 1000

folds: 5  # 0 skips cross-validation
