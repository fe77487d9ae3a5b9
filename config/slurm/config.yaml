# snakemake --profile config/slurm; see docs/clusters.md
executor: slurm
jobs: 200
local-cores: 2
retries: 2  # each retry doubles the memory and the run time that a job asks for
latency-wait: 60
show-failed-logs: true
slurm-logdir: results/logs/slurm
slurm-init-seconds-before-status-checks: 10  # most jobs take a second or two

# Your site's account and partition. Memory and run times come from the rules, so this does not erase them.
# default-resources:
#   slurm_account: my_lab
#   slurm_partition: short
