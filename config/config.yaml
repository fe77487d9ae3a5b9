# The example: four yeast TFs, each with a family of genes chosen by symbol, not by a binding experiment.
# Your own config inherits nothing from this file. README.md in this folder describes every key.

tfs:
  - {name: RPN4, species: yeast, targets: resources/example/RPN4.txt}
  - {name: GCN4, species: yeast, targets: resources/example/GCN4.txt}
  - {name: CBF1, species: yeast, targets: resources/example/CBF1.txt}
  - {name: RAP1, species: yeast, targets: resources/example/RAP1.txt}
