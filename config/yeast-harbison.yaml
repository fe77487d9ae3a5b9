# The paper's yeast study, from UCSC's copy of the ChIP-chip data and motifs of Harbison et al. 2004.
# Tested against a local server with files in UCSC's layouts. The addresses themselves have not been tried.

species:
  sacCer3:
    genome: https://hgdownload.soe.ucsc.edu/goldenPath/sacCer3/bigZips/sacCer3.2bit
    genes: https://hgdownload.soe.ucsc.edu/goldenPath/sacCer3/database/sgdGene.txt.gz
    names: https://hgdownload.soe.ucsc.edu/goldenPath/sacCer3/database/sgdToName.txt.gz
    reference: https://hgdownload.soe.ucsc.edu/goldenPath/sacCer3/database/transRegCodeMotif.txt.gz
    upstream: 800

tfs:
  - species: sacCer3
    table: https://hgdownload.soe.ucsc.edu/goldenPath/sacCer3/database/transRegCodeProbe.txt.gz
    known_sites: https://hgdownload.soe.ucsc.edu/goldenPath/sacCer3/database/transRegCode.txt.gz
    target_p: 0.001  # the stricter of UCSC's two levels
    min_targets: 20
    negative_sampling: random

model: published
