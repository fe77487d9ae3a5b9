# Snakemake reads this for every run of this workflow. The command line overrides it.
rerun-incomplete: true  # a file from an interrupted job is made again
# By default, choosing each job means solving a program over all waiting jobs, which takes longer than the job.
scheduler: greedy
scheduler-subsample: 8
# Not meant as a limit. Each finished job makes the scheduler look again once in every such span, and a run ends with one.
max-jobs-per-timespan: 100000/3s
