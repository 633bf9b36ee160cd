# For a Prefect work pool, instead of `sensemill schedule`. The pool's workers need sensemill installed,
# and SENSEMILL_CONFIG naming a sensemill.toml with absolute paths.
#
#   prefect work-pool create sensemill --type process
#   prefect deploy --all --prefect-file infra/prefect.yaml
name: sensemill
pull: []

deployments:
  - name: nightly-refresh
    entrypoint: sensemill.flows.build.build
    parameters: { command: run }
    schedules:
      - { cron: "0 3 * * *", timezone: Europe/Berlin }
    work_pool: { name: sensemill }

  - name: embedding-backfill
    description: 'Start it with overrides such as {"embeddings": {"encoder": "NAME"}}.'
    entrypoint: sensemill.flows.build.build
    parameters: { command: embed }
    work_pool: { name: sensemill }
